import { join } from 'node:path';
import type { CreateDependenciesContext, DependencyType, ImplicitDependency } from '@nx/devkit';
import { cacheFolder } from '@nx-impact/core/model';
import { say } from '@nx-impact/runners/narrowing';

/** Marks the Nx that is asked for its graph without these edges. */
const INNER_VARIABLE = 'NX_IMPACT_INNER_GRAPH';

export async function createDependencies(
  options: { readonly addMissingDependencies?: unknown } | undefined,
  { workspaceRoot: root, projects }: CreateDependenciesContext,
): Promise<ImplicitDependency[]> {
  if (options?.addMissingDependencies !== true || process.env[INNER_VARIABLE]) return [];
  // The Nx that is calling holds a lock on its own data folder.
  const data = join(cacheFolder(root), 'workspace-data');
  const env = { ...process.env, [INNER_VARIABLE]: 'true', NX_WORKSPACE_DATA_DIRECTORY: data };
  try {
    const edges = await (await import('../ask-child')).askChild('dependencies', { root }, env);
    // Nx remembers a static edge until its file changes, by when it might have closed a cycle.
    const type = 'implicit' as DependencyType.implicit;
    return edges
      .filter(({ source, target }) => projects[source] && projects[target])
      .map((edge) => ({ ...edge, type }));
  } catch (error) {
    say(`warning: No dependencies were added. ${error instanceof Error ? error.message : error}`);
    return [];
  }
}

import type { NxJsonConfiguration, ProjectGraph } from '@nx/devkit';
import { documentCache, observeDisturbance } from '@nx-impact/core/cache';
import { digestOf, messageOf, type TargetId, type Workspace } from '@nx-impact/core/model';
import { pluginFiles } from '@nx-impact/core/select';
import { openSnapshot } from '@nx-impact/core/snapshot';
import { taskName } from '../tasks/task-id';
import { configurationKey, furtherKey } from '../workspace/configuration-key';
import { askPlugins } from './find';
import { describeStale, staleCopies, type InferredInputs } from './stale';

export interface CopyCheck {
  /** Whether one of the tasks hashes or caches less than it should, so that Nx's cache must not be used. */
  readonly isStale: boolean;
  readonly warnings: readonly string[];
}

const ENTRIES = 8;

/** Checks the inputs that `init` copied for the tasks of a command. */
export async function checkCopies(
  tasks: readonly TargetId[],
  source: { readonly graph: ProjectGraph; readonly nxJson: NxJsonConfiguration },
  workspace: Workspace,
): Promise<CopyCheck> {
  try {
    const [first, ...others] = await staleCopies(tasks, source, () => cachedInputs(source.nxJson, workspace));
    if (!first) return { isStale: false, warnings: [] };
    const more = others.length > 0 ? ` "nx-impact doctor" lists ${others.length} more.` : '';
    const cause = `The ${first.field} that init copied for ${taskName(first)} ${describeStale(first)}`;
    return { isStale: true, warnings: [`${cause} Until then, Nx's cache is not used.${more}`] };
  } catch (error) {
    const warning = `The inputs that init copied could not be checked. ${messageOf(error)}`;
    return { isStale: false, warnings: [warning] };
  }
}

/** Asking the plugins takes a second or more, so it is done once for each configuration. */
async function cachedInputs(nxJson: NxJsonConfiguration, workspace: Workspace): Promise<InferredInputs> {
  const { root } = workspace;
  const workingTree = await openSnapshot(root);
  const pluginPaths = [...(await pluginFiles(workingTree, workspace))];
  const key = digestOf([
    configurationKey(workingTree),
    furtherKey(workingTree, { pluginPaths, atomized: false }),
  ]);
  const cache = documentCache<InferredInputs>(root, 'inferred-inputs', ENTRIES);
  const known = cache.read(key);
  if (known) return known;
  const { answer, disturbance } = await observeDisturbance(workingTree, () => askPlugins(nxJson, root));
  if (!disturbance.touchesAnything()) cache.write(key, answer);
  return answer;
}

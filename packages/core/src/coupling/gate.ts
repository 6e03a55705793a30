import { buildGraph } from '../graph/build';
import { languageOf, languages } from '../languages/registry';
import type { Verdict } from '../model/gate';
import type { Comparison } from '../model/snapshot';
import type { Workspace } from '../model/workspace';
import type { Revisions } from './change';
import { judge } from './judge';

/** Judges a change under the workspace's options. */
export async function runGate(comparison: Comparison, workspace: Workspace): Promise<Verdict> {
  return judge(await loadRevisions(comparison, workspace), workspace.options.gate);
}

export async function loadRevisions(
  { base, head, changes }: Comparison,
  workspace: Workspace,
): Promise<Revisions> {
  const declared = new Map(
    await Promise.all(
      languages.map(async (language) => [language, await language.entryPoints?.(head, workspace)] as const),
    ),
  );
  return {
    // One after the other, so that the second finds the facts that they share in the cache.
    base: await buildGraph(base, workspace),
    head: await buildGraph(head, workspace),
    changedFiles: new Set(changes.map(({ path }) => path)),
    projects: workspace.projects,
    entryPoints(importer, project) {
      const language = languageOf(importer);
      return (language && declared.get(language)?.get(project)) ?? [];
    },
  };
}

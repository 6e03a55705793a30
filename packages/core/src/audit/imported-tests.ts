import { languageOf } from '../languages/registry';
import { groupBy } from '../model/group';
import type { Snapshot } from '../model/snapshot';
import type { Suite } from '../model/test-target';
import type { Workspace } from '../model/workspace';

/** These files and all that they import under a suite's settings, however indirectly. A spec may lend its helpers. */
export async function withImported(
  files: readonly string[],
  { modules }: Suite,
  snapshot: Snapshot,
  workspace: Workspace,
): Promise<Set<string>> {
  const reached = new Set(files);
  for (let fresh = [...reached]; fresh.length > 0;) {
    const known = reached.size;
    const listed = fresh.filter((path) => snapshot.files.has(path));
    for (const [language, paths] of groupBy(listed, languageOf)) {
      const imports = await language?.importsOf?.(snapshot, workspace, paths, modules?.resolution);
      for (const [, imported] of imports ?? []) reached.add(imported);
    }
    fresh = [...reached].slice(known);
  }
  return reached;
}

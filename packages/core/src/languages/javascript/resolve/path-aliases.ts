import { memoise } from '../../../model/memoise';
import type { Snapshot } from '../../../model/snapshot';
import type { Workspace } from '../../../model/workspace';
import { diskOf } from './resolver';
import { openRevision } from './revision';
import { pathsTargets } from './tsconfig';

/**
 * Gives the paths that the tsconfigs in a folder and above it make of a word, whether or not a file lies there. The
 * alias `*` is left out, as it fits every word.
 */
export function pathAliases(
  workingTree: Snapshot,
  workspace: Workspace,
): (folder: string, word: string) => string[] {
  const { tsconfigs } = openRevision(workingTree, workspace, workingTree, diskOf(workingTree));
  const distinctAbove = memoise((folder: string) =>
    tsconfigs
      .above(folder)
      .filter(
        ({ paths, pathsBase }, index, all) =>
          paths !== all[index - 1]?.paths || pathsBase !== all[index - 1]?.pathsBase,
      ),
  );
  return (folder, word) =>
    distinctAbove(folder).flatMap((config) => {
      const found = pathsTargets(config, word);
      return found && !found.catchAll ? found.targets : [];
    });
}

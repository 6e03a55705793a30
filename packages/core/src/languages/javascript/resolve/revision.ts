import { posix } from 'node:path';
import type { Snapshot } from '../../../model/snapshot';
import type { Workspace } from '../../../model/workspace';
import { type BuiltFile, sourceFinder } from './built-output';
import type { Disk } from './disk';
import { ignoreTest } from './ignored';
import { memoise } from './memoise';
import { findPackages, type Packages } from './packages';
import { packageHolding } from './specifier';
import { isOutside, openTree, type Tree } from './tree';
import { tsconfigReader, type TsconfigReader } from './tsconfig';
import { tsconfigOwners, type TsconfigOwners } from './tsconfig-owner';

/** What is known of one revision whatever the runner's settings are. Everything is computed on first use. */
export interface Revision {
  readonly tree: Tree;
  readonly disk: Disk;
  readonly packages: Packages;
  readonly readTsconfig: TsconfigReader;
  readonly tsconfigs: TsconfigOwners;
  sourceOf(path: string): BuiltFile | undefined;
  /** The ignored file that a path names, whether or not it has been generated yet. */
  generated(path: string): string | undefined;
}

export function openRevision(
  snapshot: Snapshot,
  workspace: Workspace,
  workingTree: Snapshot | undefined,
  disk: Disk,
): Revision {
  const tree = openTree(snapshot, workingTree);
  const packages = findPackages(tree, disk, workspace);
  const isIgnored = ignoreTest(tree);
  // A file on disk that the working tree lacks is ignored, if only by rules that the workspace does not hold.
  const isUntracked = (path: string) =>
    isOutside(path) ||
    packageHolding(path) !== undefined ||
    (workingTree ? !workingTree.files.has(path) : isIgnored(path));
  const readTsconfig = tsconfigReader(tree, packages, isUntracked);

  const generated = (path: string) => {
    const onDisk = disk.find('.', `./${path}`);
    if (onDisk !== undefined && !isOutside(onDisk) && isUntracked(onDisk)) return onDisk;
    const spellings = [
      path,
      `${path}.ts`,
      `${path}.js`,
      path.replace(/\.js$/, '.ts'),
      posix.join(path, 'index.ts'),
    ];
    return spellings.find(isIgnored);
  };
  return {
    tree,
    disk,
    packages,
    readTsconfig,
    tsconfigs: tsconfigOwners(readTsconfig, (path) => snapshot.files.has(path)),
    sourceOf: memoise(sourceFinder(tree, packages, readTsconfig, workspace)),
    generated: memoise(generated),
  };
}

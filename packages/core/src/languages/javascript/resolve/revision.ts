import { posix } from 'node:path';
import type { Snapshot } from '../../../model/snapshot';
import type { Workspace } from '../../../model/workspace';
import { type BuiltFile, sourceFinder } from './built-output';
import type { Disk } from './disk';
import { ignoreTest } from './ignored';
import { memoise, once } from '../../../model/memoise';
import { findPackages, type Packages } from './packages';
import { packageHolding } from './specifier';
import { isOutside, openTree, type Tree } from './tree';
import { type Tsconfig, tsconfigReader, type TsconfigReader } from './tsconfig';
import { tsconfigOwners, type TsconfigOwners } from './tsconfig-owner';

export interface Place {
  readonly folder: string;
  /** The nearest folder with a manifest or a tsconfig. Bare specifiers mean the same throughout it. */
  readonly anchor: string;
  owner(): Tsconfig | undefined;
}

/** What is known of one revision whatever the runner's settings are. Everything is computed on first use. */
export interface Revision {
  readonly tree: Tree;
  readonly disk: Disk;
  readonly packages: Packages;
  readonly readTsconfig: TsconfigReader;
  readonly tsconfigs: TsconfigOwners;
  placeOf(file: string): Place;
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
  const readTsconfig = tsconfigReader(tree, packages, (path) => {
    const text = disk.text(path);
    return text !== undefined && isUntracked(path) ? text : undefined;
  });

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
  const tsconfigs = tsconfigOwners(readTsconfig, (path) => snapshot.files.has(path));
  const configured = once(() => new Set(tree.configs().map((path) => posix.dirname(path))));
  const anchorOf = memoise((folder: string): string =>
    folder === '.' || configured().has(folder) ? folder : anchorOf(posix.dirname(folder)),
  );
  const placeOf = (file: string): Place => {
    const folder = posix.dirname(file);
    return { folder, anchor: anchorOf(folder), owner: once(() => tsconfigs.ownerOf(file, anchorOf(folder))) };
  };
  return {
    tree,
    disk,
    packages,
    readTsconfig,
    tsconfigs,
    placeOf: memoise(placeOf),
    sourceOf: memoise(sourceFinder(tree, packages, readTsconfig, workspace)),
    generated: memoise(generated),
  };
}

import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { memoise } from '../model/memoise';
import type { Difference, EnclosingComparison, PackageChanges } from '../model/packages';
import type { Comparison, Snapshot } from '../model/snapshot';
import type { InstallDiff } from './install-diff';
import { lockReaders, settingsOf } from './lockfiles/registry';

/** Which packages differ by the word of the lockfiles, their patches and their settings. */
export interface LockedChanges extends PackageChanges {
  /** The folders of the lockfiles that were compared. */
  readonly folders: readonly string[];
  /** Whether a lockfile that was compared has a package of this name. */
  has(name: string): boolean;
  /** A difference in the package itself that the workspace's root gets, whatever it depends on. */
  upgradeOf(name: string): Difference | undefined;
  changeOfAnyCopy(name: string): Difference | undefined;
  changeOfAnyName(accepts: (name: string) => boolean): Difference | undefined;
}

/** A compared lockfile. Its paths are from the top of the comparison that it was found in. */
interface Install {
  readonly file: string;
  readonly diff: InstallDiff;
  /** The workspace's folder in that comparison. */
  readonly workspace: string;
}

/** It loads no parser unless a lockfile, a patch or a package manager's settings have changed. */
export async function diffLockfiles(
  comparison: Comparison,
  enclosing: EnclosingComparison | undefined,
): Promise<LockedChanges> {
  const installs = await compareInstalls(comparison, '.', () => true);
  if (enclosing && !hasLockfile(comparison.head, '.')) {
    const { workspace } = enclosing;
    const nearest = foldersAbove(workspace).find((folder) => hasLockfile(enclosing.head, folder));
    installs.push(
      ...(await compareInstalls(enclosing, workspace, (file) => posix.dirname(file) === nearest)),
    );
  }
  const differing = installs.filter(({ diff }) => diff.any);
  const firstChange = (changeIn: (install: Install) => Difference | undefined): Difference | undefined => {
    for (const install of differing) {
      const change = changeIn(install);
      if (change) return { ...change, file: fromWorkspace(install, change.file) };
    }
    return undefined;
  };
  // A nested lockfile that nobody has installed may be a fixture, and then it matters to whatever reads it.
  const isInstalled = (install: Install): boolean =>
    !isNested(install) || existsSync(join(comparison.head.root, folderOf(install), 'node_modules'));
  const explained = installs
    .filter(isInstalled)
    .flatMap((install) => install.diff.explained.map((path) => fromWorkspace(install, path)));
  // A nested lockfile that cannot be read casts doubt only on its own folder.
  const broken = installs.find((install) => !isNested(install) && install.diff.unreadable);
  const reason = broken?.diff.unreadable;
  return {
    explained: new Set(explained),
    unreadable: broken && reason ? { file: fromWorkspace(broken, broken.file), reason } : undefined,
    any: differing.length > 0,
    origin: differing.map((install) => fromWorkspace(install, install.diff.explained[0] ?? install.file))[0],
    folders: installs.map(folderOf),
    has: (name) => installs.some(({ diff }) => diff.has(name)),
    changeOf: (importer, name) =>
      firstChange((install) => {
        const path = posix.join(install.workspace, importer);
        const folder = posix.dirname(install.file);
        const prefix = folder === '.' ? '' : `${folder}/`;
        return path.startsWith(prefix)
          ? install.diff.changeOf(posix.dirname(path.slice(prefix.length)), name)
          : undefined;
      }),
    upgradeOf: (name) =>
      firstChange((install) => (isNested(install) ? undefined : install.diff.upgradeOf(name))),
    changeOfAnyCopy: memoise((name: string) =>
      firstChange((install) => (isInstalled(install) ? install.diff.changeOfAnyCopy(name) : undefined)),
    ),
    changeOfAnyName: (accepts) =>
      firstChange((install) => (isInstalled(install) ? install.diff.changeOfAnyName(accepts) : undefined)),
  };
}

async function compareInstalls(
  comparison: Comparison,
  workspace: string,
  counts: (lockfile: string) => boolean,
): Promise<Install[]> {
  return Promise.all(
    lockfilesToCompare(comparison)
      .filter(counts)
      .map(async (file) => {
        const { diffInstall } = await import('./install-diff');
        return { file, workspace, diff: await diffInstall(comparison, file) };
      }),
  );
}

function lockfilesToCompare({ head, changes }: Comparison): string[] {
  const lockfiles = new Set<string>();
  const add = (folder: string, names: Iterable<string>): void => {
    for (const name of names)
      if (head.files.has(posix.join(folder, name))) lockfiles.add(posix.join(folder, name));
  };
  for (const { path } of changes) {
    const name = posix.basename(path);
    if (lockReaders.has(name)) lockfiles.add(path);
    const configured = [...lockReaders.keys()].filter((lockfile) => settingsOf(lockfile).includes(name));
    add(posix.dirname(path), name === 'package.json' ? lockReaders.keys() : configured);
    const folders = name === 'package.json' || /\.(patch|diff)$/.test(name) ? foldersAbove(path) : [];
    // Yarn does not record all that manifests decide: a project can move between two locked versions without a trace.
    for (const folder of folders) add(folder, name === 'package.json' ? ['yarn.lock'] : lockReaders.keys());
  }
  return [...lockfiles].sort();
}

function hasLockfile({ files }: Snapshot, folder: string): boolean {
  return [...lockReaders.keys()].some((name) => files.has(posix.join(folder, name)));
}

/** The nearest comes first. */
function foldersAbove(path: string): string[] {
  const parent = posix.dirname(path);
  return parent === path ? [] : [parent, ...foldersAbove(parent)];
}

function fromWorkspace({ workspace }: Install, path: string): string {
  return workspace === '.' ? path : posix.relative(`/${workspace}`, `/${path}`);
}

function folderOf(install: Install): string {
  return posix.dirname(fromWorkspace(install, install.file));
}

function isNested({ file, workspace }: Install): boolean {
  return workspace === '.' && file.includes('/');
}

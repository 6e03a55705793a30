import { join, posix } from 'node:path';
import type { Comparison, Snapshot } from '../model/snapshot';
import type { Lock } from './lock';
import { diffLocks, type Difference, type LockDiff } from './lock-diff';
import { lockReaders } from './lockfiles/registry';
import { patchedBy } from './patches';
import { concernedPackages } from './pnpm-settings';

/** How what one lockfile installs differs. */
export interface InstallDiff extends LockDiff {
  /** The changed patches and settings that this accounts for. */
  readonly explained: readonly string[];
  readonly unreadable?: string;
}

export async function diffInstall(
  { base, head, changes }: Comparison,
  lockfile: string,
  patches: readonly string[],
): Promise<InstallDiff> {
  const folder = posix.dirname(lockfile);
  const kindOf = (path: string) => changes.find((change) => change.path === path)?.kind;
  if (kindOf(lockfile) === 'declared') return unreadable(lockfile, 'it was declared changed throughout');
  let before: Lock, after: Lock;
  try {
    before = await readLock(base, lockfile);
    after = await readLock(head, lockfile);
  } catch (error) {
    return unreadable(lockfile, String((error as Error).message).split('\n')[0]!);
  }

  const explained: string[] = [];
  const touched = new Map<string, Difference>();
  for (const file of patches) {
    const names = [...patchedBy(file, base, folder, before), ...patchedBy(file, head, folder, after)];
    for (const name of names) touched.set(name, { file, note: `the patch of ${name} changed` });
    if (names.length > 0) explained.push(file);
  }
  const file = posix.join(folder, 'pnpm-workspace.yaml');
  if (lockfile.endsWith('pnpm-lock.yaml') && kindOf(file) === 'modified') {
    const names = concernedPackages(base.read(file), head.read(file), kindOf(lockfile) !== undefined);
    for (const name of names ?? []) touched.set(name, { file, note: `the settings for ${name} changed` });
    if (names) explained.push(file);
  }
  return { ...diffLocks(lockfile, before, after, touched), explained };
}

function unreadable(file: string, reason: string): InstallDiff {
  const note = `any package may differ, as ${file} cannot be compared: ${reason}`;
  return { any: true, explained: [], unreadable: reason, changeOf: () => ({ file, note }) };
}

async function readLock(snapshot: Snapshot, lockfile: string): Promise<Lock> {
  if (!snapshot.files.has(lockfile)) return { packages: [], importers: new Map() };
  const folder = posix.dirname(lockfile);
  const prefix = folder === '.' ? '' : `${folder}/`;
  const { read } = await lockReaders.get(posix.basename(lockfile))!();
  return read(snapshot.read(lockfile) ?? '', {
    folder: join(snapshot.root, folder),
    manifests() {
      const paths = [...snapshot.files.keys()].filter((path) => path.startsWith(prefix));
      const texts = snapshot.readAll(paths.filter((path) => posix.basename(path) === 'package.json'));
      return new Map([...texts].map(([path, text]) => [posix.dirname(path.slice(prefix.length)), text]));
    },
  });
}

import { posix } from 'node:path';
import { messageOf } from '../model/error';
import type { Difference } from '../model/packages';
import type { Comparison, FileChange } from '../model/snapshot';
import { effectOfSettings, readSettings } from './install-settings';
import type { Lock } from './lock';
import { diffLocks, type LockDiff } from './lock-diff';
import { settingsOf } from './lockfiles/registry';
import { isPatch, patchedBy } from './patches';
import { readLock } from './read-lock';

/** How what one lockfile installs differs. */
export interface InstallDiff extends LockDiff {
  /** The changed files that this accounts for: the lockfile, its patches and its settings. */
  readonly explained: readonly string[];
  readonly unreadable?: string;
}

export async function diffInstall(comparison: Comparison, lockfile: string): Promise<InstallDiff> {
  const { base, head, changes } = comparison;
  const [folder, lockName] = [posix.dirname(lockfile), posix.basename(lockfile)];
  const kindOf = (path: string): FileChange['kind'] | undefined =>
    changes.find((change) => change.path === path)?.kind;
  const explained = kindOf(lockfile) ? [lockfile] : [];
  const unreadable = (reason: string): InstallDiff => {
    const note = `any package may differ, as ${lockfile} cannot be compared: ${reason}`;
    return { ...everyPackage({ file: lockfile, note }), explained, unreadable: reason };
  };
  if (kindOf(lockfile) === 'declared') return unreadable('it was declared changed throughout');

  const touched = new Map<string, Difference>();
  // Yarn's reader applies the catalogs and extensions itself.
  const lockfileFollowed = explained.length > 0 || lockName === 'yarn.lock';
  for (const name of [...settingsOf(lockName), 'package.json']) {
    const file = posix.join(folder, name);
    if (!kindOf(file)) continue;
    const isCompared = kindOf(file) !== 'declared';
    const [old, now] = [base, head].map((snapshot) =>
      isCompared ? readSettings(name, snapshot.read(file)) : undefined,
    );
    const { packages, isExplained } = effectOfSettings(old, now, lockfileFollowed);
    if (packages === 'all') {
      return { ...everyPackage({ file, note: 'may change how any package is installed' }), explained };
    }
    for (const each of packages) touched.set(each, { file, note: `the settings for ${each} changed` });
    if (isExplained && name !== 'package.json') explained.push(file);
  }

  const patches = changes.map(({ path }) => path).filter(isPatch);
  // Only Yarn's reader looks beyond the lockfile, so an unchanged one of another kind need not be parsed.
  const isSame = !kindOf(lockfile) && lockName !== 'yarn.lock' && touched.size === 0 && patches.length === 0;
  if (isSame) return { ...everyPackage(undefined), explained };
  let before: Lock, after: Lock;
  try {
    before = await readLock(base, lockfile);
    after = await readLock(head, lockfile);
  } catch (error) {
    return unreadable(messageOf(error).replace(/\n.*/s, ''));
  }
  for (const file of patches) {
    const names = [...patchedBy(file, base, folder, before), ...patchedBy(file, head, folder, after)];
    for (const name of names) touched.set(name, { file, note: `the patch of ${name} changed` });
    if (names.length > 0) explained.push(file);
  }
  return { ...diffLocks(lockfile, before, after, touched), explained };
}

/** The same answer for each package. */
function everyPackage(difference: Difference | undefined): LockDiff {
  const answer = (): Difference | undefined => difference;
  const any = difference !== undefined;
  return {
    any,
    has: () => any,
    changeOf: answer,
    upgradeOf: answer,
    changeOfAnyCopy: answer,
    changeOfAnyName: answer,
  };
}

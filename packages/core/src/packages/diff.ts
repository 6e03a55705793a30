import { posix } from 'node:path';
import type { Difference, EnclosingComparison, PackageChanges } from '../model/packages';
import type { Comparison } from '../model/snapshot';
import { diffLockfiles, type LockedChanges } from './locked';

/** What changes packages besides the workspace's own lockfiles. */
export interface Surroundings {
  readonly enclosing?: EnclosingComparison | undefined;
  /** By name or by scope, the packages that are generated from something that has changed. */
  readonly generated?: ReadonlyMap<string, Difference>;
  readonly runnerPackages?: ReadonlySet<string>;
  /** The comparison of the lockfiles, if it has been made already. */
  readonly locked?: LockedChanges;
}

/** Which installed packages differ. It reads nothing in `node_modules` unless some package does. */
export async function diffPackages(
  comparison: Comparison,
  surroundings: Surroundings = {},
): Promise<PackageChanges> {
  const {
    enclosing,
    generated = new Map<string, Difference>(),
    runnerPackages = new Set<string>(),
  } = surroundings;
  const locked = surroundings.locked ?? (await diffLockfiles(comparison, enclosing));
  const siblings = enclosing ? changedSiblings(enclosing) : new Map<string, Difference>();
  if (!locked.any && siblings.size === 0 && generated.size === 0) return locked;
  const { followLoads } = await import('./follow-loads');
  const rewriteOf = (name: string, folder = ''): Difference | undefined =>
    generated.get(name) ?? generated.get(posix.dirname(name)) ?? siblings.get(folder);
  const changeOf = followLoads({ head: comparison.head, locked, rewriteOf, runnerPackages });
  const [rewrite] = [...generated.values(), ...siblings.values()];
  const origin = locked.origin ?? rewrite?.file;
  return { explained: locked.explained, unreadable: locked.unreadable, any: true, origin, changeOf };
}

/** By folder, the changed packages of the repository that lie outside the workspace. An install may link to them. */
function changedSiblings({ head, changes, workspace }: EnclosingComparison): Map<string, Difference> {
  const fromWorkspace = (path: string): string => posix.relative(`/${workspace}`, `/${path}`);
  const siblings = new Map<string, Difference>();
  for (const { path } of changes.filter((change) => !change.path.startsWith(`${workspace}/`))) {
    const difference = { file: fromWorkspace(path), note: 'changed, in a linked package' };
    for (let folder = posix.dirname(path); folder !== '.'; folder = posix.dirname(folder)) {
      if (head.files.has(`${folder}/package.json`)) siblings.set(fromWorkspace(folder), difference);
    }
  }
  return siblings;
}

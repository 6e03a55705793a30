import { realpathSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import type { ChangeRange, Comparison, FileChange, Snapshot } from '../model/snapshot';
import { listCommit } from './commit-files';
import { createSnapshot } from './contents';
import { openSnapshot } from './open';
import { currentCommit, mergeBase } from './revisions';
import { listUntracked } from './working-files';

/**
 * What changed, by Nx's rules: `files` wins, then `uncommitted`, `untracked`, and last `base` with `head`.
 * Those two default to NX_BASE and NX_HEAD. An empty `head` means the working tree, whatever NX_HEAD says.
 * Pass `workingTree` if it is open or opening, so that it is listed only once.
 */
export async function compareRevisions(
  root: string,
  range: ChangeRange,
  defaultBase: string,
  workingTree?: Snapshot | Promise<Snapshot>,
): Promise<Comparison> {
  const real = realpathSync.native(root);
  if (range.files) {
    const head = await (workingTree ?? openSnapshot(real));
    const paths = range.files.map((file) => relative(root, resolve(root, file)).replaceAll(sep, '/'));
    return {
      base: head,
      head,
      changes: [...new Set(paths)].sort().map((path) => ({ path, kind: 'declared' })),
    };
  }
  if (range.uncommitted || range.untracked) {
    const [comparison, untracked] = await Promise.all([
      compare(real, currentCommit(real), undefined, workingTree),
      listUntracked(real).then((paths) => new Set(paths)),
    ]);
    const changes = comparison.changes.filter(({ path, kind }) =>
      range.uncommitted ? kind !== 'added' || !untracked.has(path) : untracked.has(path),
    );
    return { ...comparison, changes };
  }
  const base = range.base || process.env.NX_BASE || defaultBase;
  const head = (range.head ?? process.env.NX_HEAD) || undefined;
  return compare(real, mergeBase(real, base, head), head, workingTree);
}

async function compare(
  root: string,
  baseCommit: Promise<string>,
  headRef: string | undefined,
  workingTree: Snapshot | Promise<Snapshot> | undefined,
): Promise<Comparison> {
  // The working tree may have been listed at any time since this process began.
  const listedAt = performance.timeOrigin;
  const [commit, files, revision, checkout] = await Promise.all([
    baseCommit,
    baseCommit.then((commit) => listCommit(root, commit)),
    headRef ? openSnapshot(root, headRef) : undefined,
    workingTree ?? openSnapshot(root),
  ]);
  const onDisk = { files: checkout.files, listedAt };
  const base = createSnapshot(root, commit, files, onDisk);
  const head = revision ? createSnapshot(root, revision.commit, revision.files, onDisk) : checkout;
  return { base, head, changes: changesBetween(base, head) };
}

/** Sorted by path. */
export function changesBetween(base: Snapshot, head: Snapshot): FileChange[] {
  const changes: FileChange[] = [];
  head.files.forEach((after, path) => {
    const before = base.files.get(path);
    if (!before) changes.push({ path, kind: 'added' });
    else if (before.blob !== after.blob || before.mode !== after.mode)
      changes.push({ path, kind: 'modified' });
  });
  for (const path of base.files.keys()) if (!head.files.has(path)) changes.push({ path, kind: 'removed' });
  return changes.sort((a, b) => (a.path < b.path ? -1 : 1));
}

import { posix } from 'node:path';
import type { Snapshot } from '../../../model/snapshot';

/** A custom resolver may put a snapshot anywhere, so away from its test its name decides. One with no owner is any neighbour's. */
export function isSnapshotOf(
  snapshot: string,
  test: string,
  tests: ReadonlySet<string>,
  { files }: Snapshot,
): boolean {
  const name = posix.basename(snapshot, '.snap');
  const folder = posix.dirname(snapshot.replace(/__\w*snapshots__\/.*/, 'file'));
  const neighbour = posix.join(folder, name);
  if (/\.(spec|test)\./.test(name) && files.has(neighbour)) return neighbour === test;
  if (tests.has(name)) return name === posix.basename(test);
  return posix.dirname(test) === folder && !/\.(spec|test)\./.test(name);
}

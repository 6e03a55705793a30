import { existsSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import type { EnclosingComparison } from '../model/packages';
import type { Comparison, Snapshot } from '../model/snapshot';
import { listCommit } from './commit-files';
import { changesBetween } from './compare';
import { createSnapshot } from './contents';
import { git } from './git';
import { openSnapshot } from './open';

/** The same two revisions, seen from the top of the repository. Undefined if the workspace is that top. */
export async function compareEnclosing({
  base,
  head,
  changes,
}: Comparison): Promise<EnclosingComparison | undefined> {
  if (existsSync(join(head.root, '.git'))) return undefined;
  const workspace = (await git(head.root, ['rev-parse', '--show-prefix'])).replace(/\/?\n$/, '');
  if (workspace === '') return undefined;
  const top = resolve(head.root, posix.relative(`/${workspace}`, '/'));
  const open = async ({ commit }: Snapshot): Promise<Snapshot> =>
    commit === undefined
      ? openSnapshot(top)
      : createSnapshot(top, commit, await listCommit(top, commit), undefined);

  if (base === head) {
    const snapshot = await open(head);
    const declared = changes.map(({ path, kind }) => ({ path: posix.join(workspace, path), kind }));
    return { workspace, base: snapshot, head: snapshot, changes: declared };
  }
  const [before, after] = await Promise.all([open(base), open(head)]);
  return { workspace, base: before, head: after, changes: changesBetween(before, after) };
}

/** The blob id of each changed file of the repository outside the workspace, by its path from the workspace. */
export async function outsideContents(comparison: Comparison): Promise<Map<string, string>> {
  const enclosing = await compareEnclosing(comparison);
  if (!enclosing) return new Map();
  const { workspace, head, changes } = enclosing;
  const paths = changes.map(({ path }) => path).filter((path) => !path.startsWith(`${workspace}/`));
  return new Map(
    paths.map((path) => [
      posix.relative(`/${workspace}`, `/${path}`),
      head.files.get(path)?.blob ?? 'removed',
    ]),
  );
}

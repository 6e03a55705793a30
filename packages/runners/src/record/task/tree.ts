import { lstatSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, type TracedTree } from '@nx-impact/core/model';
import { findCommit, listCommit, openSnapshot } from '@nx-impact/core/snapshot';
import type { Session } from '../session';

/** The working tree as a task began. */
export interface StartingTree {
  readonly traced: TracedTree;
  /** The files that git lists. */
  readonly files: ReadonlySet<string>;
  /** The folders that hold one of them. */
  readonly folders: ReadonlySet<string>;
  /** Whether a path has changed or gone since. Its time of change shows an edit even after that is undone. */
  isDisturbed(path: string): boolean;
}

export async function listStartingTree({ root, folder }: Session): Promise<StartingTree> {
  // The file system has a clock of its own.
  const start = statSync(folder).ctimeMs;
  const [{ files }, commit] = await Promise.all([openSnapshot(root), findCommit(root, 'HEAD')]);
  const committed = commit ? await listCommit(root, commit) : new Map();

  const changes: Record<string, string | null> = {};
  for (const [path, { blob }] of files) if (committed.get(path)?.blob !== blob) changes[path] = blob;
  for (const path of committed.keys()) if (!files.has(path)) changes[path] = null;

  const folders = new Set(['.']);
  for (const path of files.keys()) {
    for (let end = path.indexOf('/'); end > 0; end = path.indexOf('/', end + 1))
      folders.add(path.slice(0, end));
  }
  const isDisturbed = (path: string) => {
    const stats = attempt(() => lstatSync(join(root, path)));
    return stats ? stats.ctimeMs > start : files.has(path);
  };
  return { traced: { commit, changes }, files: new Set(files.keys()), folders, isDisturbed };
}

import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { writeCacheFile } from '@nx-impact/core/cache';
import { attempt, cacheFolder } from '@nx-impact/core/model';

/** Adds the records of one workspace to those of another. Their files are named by content, so copying merges them. */
export function copyRecords(from: string, to: string): void {
  const folderOf = (root: string) => join(cacheFolder(root), 'records');
  // Git must not list them, even where the workspace's own rules do not ignore the folder.
  if (writeCacheFile(to, '.gitignore', '*\n'))
    attempt(() => cpSync(folderOf(from), folderOf(to), { recursive: true, force: false }));
}

/** Lets `work` in a scratch checkout use the workspace's records, and keeps those that it makes. */
export async function withRecordsLent<Result>(
  root: string,
  scratchRoot: string,
  work: () => Promise<Result>,
): Promise<Result> {
  copyRecords(root, scratchRoot);
  try {
    return await work();
  } finally {
    copyRecords(scratchRoot, root);
  }
}

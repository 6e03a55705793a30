import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cacheFolder } from '../model/installation';

/**
 * Writes `name`, a path inside the workspace's cache folder, so that a reader sees all of it or none.
 * Returns false where it cannot, as on a read-only or full disk: a cache is never worth a failed command.
 */
export function writeCacheFile(root: string, name: string, content: string | Buffer): boolean {
  // Most commands write nothing, and need not load this.
  const atomic: typeof import('write-file-atomic') = require('write-file-atomic');
  const file = join(cacheFolder(root), name);
  const gitignore = join(cacheFolder(root), '.gitignore');
  try {
    mkdirSync(dirname(file), { recursive: true });
    if (!existsSync(gitignore)) atomic.sync(gitignore, '*\n', { fsync: false });
    atomic.sync(file, content, { fsync: false });
    return true;
  } catch {
    return false;
  }
}

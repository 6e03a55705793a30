import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { lockReaders } from './registry';

/** A digest of the lockfiles that lie above a workspace in its repository, for the keys of caches. */
export function digestOfLockfilesAbove(root: string): string {
  const hash = createHash('sha1');
  for (let folder = root; !existsSync(join(folder, '.git')) && dirname(folder) !== folder;) {
    folder = dirname(folder);
    const lockfiles = [...lockReaders.keys()].map((name) => join(folder, name));
    for (const file of lockfiles.filter(existsSync)) hash.update(readFileSync(file));
  }
  return hash.digest('hex');
}

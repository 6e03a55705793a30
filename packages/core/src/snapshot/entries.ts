import { createHash } from 'node:crypto';
import type { FileEntry } from '../model/snapshot';

/** What Nx and this tool write while they run is never a change, whether or not git ignores it. */
export const toolFolders = ['.nx/impact', '.nx/cache', '.nx/workspace-data'];

export function isToolOutput(path: string): boolean {
  return path.startsWith('.nx/') && toolFolders.some((folder) => `${path}/`.startsWith(`${folder}/`));
}

export function modeOf(octal: string): FileEntry['mode'] {
  if (octal === '100755') return 'executable';
  if (octal === '120000') return 'symlink';
  return octal === '160000' ? 'submodule' : 'file';
}

export type HashName = 'sha1' | 'sha256';

export function hashNameOf(id: string): HashName {
  return id.length === 64 ? 'sha256' : 'sha1';
}

/** The id that git gives an object with exactly this content. */
export function objectId(hash: HashName, content: string | Buffer, type = 'blob'): string {
  return createHash(hash)
    .update(`${type} ${Buffer.byteLength(content)}\0`)
    .update(content)
    .digest('hex');
}

import fs from 'node:fs';
import { devNull } from 'node:os';
import { dirname, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

const { constants, lstatSync } = fs;
const realPath = fs.realpathSync.native;

/** For each function of `fs` that changes the disk, the positions of the arguments that name what it changes. */
export const PATHS_WRITTEN: Readonly<Record<string, readonly number[]>> = {
  ...Object.fromEntries(
    [
      ...[
        'open',
        'writeFile',
        'appendFile',
        'truncate',
        'createWriteStream',
        'mkdir',
        'mkdtemp',
        'mkdtempDisposable',
      ],
      ...['rm', 'rmdir', 'unlink', 'chmod', 'lchmod', 'chown', 'lchown', 'utimes', 'lutimes'],
    ].map((name) => [name, [0]]),
  ),
  rename: [0, 1],
  link: [0, 1],
  symlink: [1],
  copyFile: [1],
  cp: [1],
};

export function opensToWrite(flags: unknown): boolean {
  const writing = constants.O_WRONLY | constants.O_RDWR | constants.O_CREAT | constants.O_TRUNC;
  return typeof flags === 'number'
    ? (flags & writing) !== 0
    : typeof flags === 'string' && /[wa+]/.test(flags);
}

/** Links are followed, since those in the scratch copy's `node_modules` lead to the user's own installation. */
export function isInScratch(target: unknown, folders: readonly string[]): boolean {
  // A descriptor or a handle was judged when it was opened.
  if (typeof target === 'number' || (typeof target === 'object' && target !== null && 'fd' in target))
    return true;
  try {
    const text = String(target);
    let path = text.startsWith('file:') ? fileURLToPath(text) : text;
    if (path === devNull) return true;
    // The path is not normalised, because `..` after a link leads elsewhere than it seems to.
    while (!lstatSync(path, { throwIfNoEntry: false })) {
      if (path.endsWith('..')) return false;
      path = dirname(path);
    }
    const real = resolve(realPath(path)) + sep;
    return folders.some((folder) => real.startsWith(folder + sep));
  } catch {
    return false;
  }
}

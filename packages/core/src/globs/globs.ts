import type { Options } from 'micromatch';
import { once } from '../model/memoise';

/** A name in a path that means nothing to a glob. */
const PLAIN_NAME = /^(?!\.+$)[\w.@-]+$/;

/** Matches a path that any of the globs does. */
export function anyGlob(globs: readonly string[], options?: Options): (path: string) => boolean {
  // Loaded here, as most commands match no glob.
  const micromatch: typeof import('micromatch') = require('micromatch');
  const matchers = globs.map((glob) => micromatch.matcher(glob, options));
  return (path) => matchers.some((matches) => matches(path));
}

/** As in Nx's inputs, a glob that starts with `!` takes paths out again. Dot files match. */
export function matcher(given: readonly string[]): (path: string) => boolean {
  // An accented letter has two encodings, and a name that is pasted on macOS may have the other one.
  const globs = given.map((glob) => glob.normalize());
  const included = globs.filter((glob) => !glob.startsWith('!'));
  const ignore = globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  if (included.length === 0) return () => false;
  const tests = included.map(testFor);
  const isIgnored = once(() => anyGlob(ignore, { dot: true }));
  return (given) => {
    const path = given.normalize();
    return tests.some((test) => test(path)) && !(ignore.length > 0 && isIgnored()(path));
  };
}

/** Most globs name a file or start with a folder, and so rule out most paths before they are even compiled. */
function testFor(glob: string): (path: string) => boolean {
  const start = fixedStartOf(glob);
  // Nx takes the path of a folder for all the files in it.
  if (start === glob) return (path) => isWithin(glob, path);
  const matches = once(() => anyGlob([glob, `${glob.replace(/\/$/, '')}/**`], { dot: true }));
  return (path) => (start === '' || isWithin(start, path)) && matches()(path);
}

/** The file or the folder that holds all matches of a glob. It is empty if they may be anywhere. */
export function fixedStartOf(glob: string): string {
  const names = glob.split('/');
  const firstWild = glob.includes('|') ? 0 : names.findIndex((name) => !PLAIN_NAME.test(name));
  return firstWild < 0 ? glob : names.slice(0, firstWild).join('/');
}

function isWithin(folder: string, path: string): boolean {
  return path.startsWith(folder) && (path.length === folder.length || path[folder.length] === '/');
}

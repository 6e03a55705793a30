import type { Options } from 'micromatch';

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
  // Nx takes the path of a folder for all the files in it.
  const matches = anyGlob(
    included.flatMap((glob) => [glob, `${glob.replace(/\/$/, '')}/**`]),
    { dot: true, ignore },
  );
  return (path) => matches(path.normalize());
}

/** As in Nx's inputs, a glob that starts with `!` takes paths out again. Dot files match. */
export function matcher(given: readonly string[]): (path: string) => boolean {
  // An accented letter has two encodings, and a name that is pasted on macOS may have the other one.
  const globs = given.map((glob) => glob.normalize());
  const included = globs.filter((glob) => !glob.startsWith('!'));
  const ignore = globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  if (included.length === 0) return () => false;
  // Loaded here, as most workspaces declare no globs.
  const picomatch = require('picomatch') as typeof import('picomatch');
  // Nx takes the path of a folder for all the files in it.
  const matches = picomatch(
    included.flatMap((glob) => [glob, `${glob.replace(/\/$/, '')}/**`]),
    { dot: true, ignore },
  );
  return (path) => matches(path.normalize());
}

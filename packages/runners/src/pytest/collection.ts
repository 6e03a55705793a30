import { posix } from 'node:path';
import micromatch from 'micromatch';
import { anyGlob } from '@nx-impact/core/globs';
import type { Snapshot } from '@nx-impact/core/model';
import type { Config } from './config';

const TAKES_VALUE =
  /^(-[ckmnprW]|--(basetemp|confcutdir|config-file|cov|cov-config|cov-report|deselect|ignore|ignore-glob|junit-?xml|rootdir))$/;
const IS_SWITCH = /^(-[lqsvx]+|-r\w+|--?[\w-]+=.*|[^-].*|)$/;
const GLOB_OPTIONS = { dot: true, bash: true, nobrace: true, noextglob: true, nonegate: true };

/** The values of a flag, in either spelling. */
export function valuesOf(args: readonly string[], flag: string): string[] {
  const joined = flag.startsWith('--') ? `${flag}=` : flag;
  return args.flatMap((arg, index) =>
    arg === flag ? (args[index + 1] ?? []) : arg.startsWith(joined) ? arg.slice(joined.length) : [],
  );
}

/** The files and folders among the arguments. One that follows an unknown flag may be that flag's value instead. */
export function namedPaths(
  args: readonly string[],
  cwd: string,
  head: Snapshot,
): { path: string; certain: boolean }[] {
  const files = [...head.files.keys()];
  return args.flatMap((arg, index) => {
    const before = args[index - 1] ?? '';
    if (arg.startsWith('-') || TAKES_VALUE.test(before)) return [];
    const path = posix.join(cwd, arg.split('::')[0]!.replaceAll('\\', '/'), '.');
    return files.some((file) => isWithin(file, path)) ? [{ path, certain: IS_SWITCH.test(before) }] : [];
  });
}

export const isWithin = (file: string, path: string): boolean =>
  path === '.' || file === path || file.startsWith(`${path}/`);

/** As pytest matches: a pattern without a slash is for the last name, and `*` crosses folders. */
function matcher(patterns: readonly string[]) {
  const isMatch = anyGlob(
    patterns.map((pattern) => (pattern.includes('/') ? `*/${pattern}` : pattern)),
    GLOB_OPTIONS,
  );
  return (path: string) =>
    isMatch(posix.basename(path)) ||
    (patterns.some((pattern) => pattern.includes('/')) && isMatch(`root/${path}`));
}

/**
 * The files that pytest would look at, and the tests among them. Asking pytest would import every test module. Where
 * the settings are unclear this lists too much, which costs nothing: a file that pytest leaves out is not run.
 */
export function collect(
  args: readonly string[],
  cwd: string,
  config: Config,
  head: Snapshot,
): { files: string[]; tests: string[] } {
  const all = [...head.files.keys()].sort();
  const named = namedPaths(args, cwd, head);
  const testPaths = (config.folder === cwd ? (config.get('testpaths') ?? []) : [])
    .map((pattern) => posix.join(cwd, micromatch.scan(pattern).base, '.'))
    .filter((path) => all.some((file) => isWithin(file, path)));
  const defaults = named.some(({ certain }) => certain) ? [] : testPaths.length > 0 ? testPaths : [cwd];
  const starts = [...named.map(({ path }) => path), ...defaults];

  const isTest = matcher(config.get('python_files') ?? ['test_*.py', '*_test.py']);
  const isPruned = matcher(
    config.get('norecursedirs') ?? ['*.egg', '.*', '_darcs', 'build', 'CVS', 'dist', 'node_modules', 'venv'],
  );
  const ignored = valuesOf(args, '--ignore').map((path) => posix.join(cwd, path, '.'));
  const ignoredGlobs = valuesOf(args, '--ignore-glob').map((pattern) => posix.join(cwd, pattern));
  const matchesIgnored = anyGlob(ignoredGlobs, GLOB_OPTIONS);
  const isReached = (file: string, start: string) => {
    if (file === start) return true;
    if (matchesIgnored(file)) return false;
    if (!isWithin(file, start) || ignored.some((path) => isWithin(file, path) && !isWithin(start, path)))
      return false;
    for (let folder = posix.dirname(file); folder !== start; folder = posix.dirname(folder))
      if (isPruned(folder) || matchesIgnored(folder)) return false;
    return true;
  };
  const files = all.filter((file) => starts.some((start) => isReached(file, start)));
  return {
    files,
    tests: files.filter((file) => file.endsWith('.py') && (isTest(file) || starts.includes(file))),
  };
}

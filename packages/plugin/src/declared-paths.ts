// The paths in the options `runAllOn` and `dependencies` become inputs of the tasks that they concern. Nx then starts
// those tasks when one of the files changes, and hashes it.

/** The options as `nx.json` has them. Validating them is too slow for every Nx command, so they may hold anything. */
export interface RawOptions {
  readonly runAllOn?: unknown;
  readonly dependencies?: unknown;
  readonly shadow?: unknown;
  readonly record?: unknown;
}

const SPECIAL = /[*?[\]{}()!\\]/;

/** The globs, from the workspace root, that are declared for the tests which a project may hold. */
export function declaredPaths(options: RawOptions | undefined, projectRoot: string): string[] {
  // Shadow mode must not change what runs.
  if (!options || options.shadow) return [];
  const entries: { tests?: unknown; paths?: unknown }[] = listOf(options.dependencies).map(Object);
  const own = entries.filter(({ tests }) => globsOf(tests).some((glob) => mayCover(glob, projectRoot)));
  const globs = [options.runAllOn, ...own.map(({ paths }) => paths)].flatMap(globsOf);
  return [...new Set(globs.flatMap(forNx))].sort();
}

export function declaresPaths(options: RawOptions | undefined): boolean {
  return listOf(options?.runAllOn).length > 0 || listOf(options?.dependencies).length > 0;
}

/** Whether every release of Nx reads the glob as micromatch does. One that Nx cannot parse would fail every task. */
export function isPlainGlob(glob: string): boolean {
  const withoutLists = glob.replace(/\{[^{}/,]+(,[^{}/,]+)+\}/g, (list) => list.slice(1, -1));
  return !/[[\]{}()!\\]|^\/|(^|\/)\.\.(\/|$)|[^/]\*\*|\*\*[^/]/.test(withoutLists);
}

/** A negation is dropped, since Nx would apply it to the task's other inputs too. */
function globsOf(value: unknown): string[] {
  const texts = listOf(value).filter((item) => typeof item === 'string');
  return texts
    .filter((glob) => !glob.startsWith('!'))
    .map((glob) => glob.replace(/^(\.\/)+/, '').replace(/\/$/, ''))
    .filter(Boolean)
    .flatMap(spellingsOf);
}

/** An accented letter has two encodings. The selection takes them for one, and Nx compares bytes. */
function spellingsOf(glob: string): string[] {
  return [glob, glob.normalize('NFC'), glob.normalize('NFD')];
}

/** Globs that match at least as much, or none if only the whole workspace would. A folder stands for its files. */
function forNx(glob: string): string[] {
  if (isPlainGlob(glob)) return glob.endsWith('**') ? [glob] : [glob, `${glob}/**`];
  const folder = fixedPartOf(glob);
  return folder && isPlainGlob(folder) ? [`${folder}/**`] : [];
}

function mayCover(glob: string, projectRoot: string): boolean {
  const fixed = fixedPartOf(glob);
  if (projectRoot === '.' || fixed === '') return true;
  return `${fixed}/`.startsWith(`${projectRoot}/`) || projectRoot.startsWith(`${fixed}/`);
}

/** The segments before the first that has a special character. */
function fixedPartOf(glob: string): string {
  const segments = glob.split('/');
  const wild = segments.findIndex((segment) => SPECIAL.test(segment));
  return (wild < 0 ? segments : segments.slice(0, wild)).join('/');
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

import { posix } from 'node:path';
import { languageOf } from '../languages/registry';
import type { EnclosingComparison } from '../model/packages';
import type { Comparison } from '../model/snapshot';
import { projectFinder, type Project } from '../model/workspace';

const CONFIG_OR_STYLE = /(\.(jsonc?|ya?ml|toml|sh|s?css|less)|rc)$/;
const UPWARD_PATH = /(?:\.\.\/)+[^\s'"`*$,;)]*/g;
/** Tools find these by walking up from the files that they work on. */
const INHERITED =
  /^([tj]sconfig\.json|\.swcrc|\.babelrc.*|(babel|postcss)\.config\.\w+|\.postcssrc.*|\.browserslistrc)$/;

/** What lies outside a workspace is not analysed. So a file that names a changed path out there counts as changed throughout. */
export function withOutsideChanges(
  comparison: Comparison,
  enclosing: EnclosingComparison | undefined,
  projects: readonly Project[],
): { comparison: Comparison; warnings: string[] } {
  const naming = enclosing ? [...filesNamingOutsideChanges(comparison, enclosing, projects)] : [];
  if (naming.length === 0) return { comparison, warnings: [] };
  const byPath = new Map(comparison.changes.map((change) => [change.path, change]));
  for (const [path] of naming) byPath.set(path, { path, kind: 'declared' });
  const changes = [...byPath.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
  const warnings = naming.map(
    ([path, outside]) => `${path} counts as changed, as it may use ${outside}, outside the workspace.`,
  );
  return { comparison: { ...comparison, changes }, warnings };
}

/** Maps each such file to the outside file, as a path from the workspace. */
function filesNamingOutsideChanges(
  { head }: Comparison,
  enclosing: EnclosingComparison,
  projects: readonly Project[],
): Map<string, string> {
  const { workspace } = enclosing;
  const changed = enclosing.changes
    .map(({ path }) => path)
    .filter((path) => !path.startsWith(`${workspace}/`));
  const naming = new Map<string, string>();
  if (changed.length === 0) return naming;
  const add = (file: string, outside: string): void =>
    void naming.set(file, posix.relative(`/${workspace}`, `/${outside}`));

  const isAbove = (path: string): boolean => `/${workspace}/`.startsWith(posix.join('/', path, '../'));
  const inherited = changed.find((path) => INHERITED.test(posix.basename(path)) && isAbove(path));
  // The manifest at the root stands for all that decides how the workspace's code is compiled.
  if (inherited) add('package.json', inherited);

  const projectOf = projectFinder(projects);
  const texts = head.readAll(
    [...head.files.keys()].filter((path) => languageOf(path) ?? CONFIG_OR_STYLE.test(path)),
  );
  for (const [file, text] of texts) {
    if (/(^|\/|-)lock\.\w+$/.test(file)) continue;
    // The arguments of `join` make one path.
    const paths = new Set(text.replace(/['"],\s*['"]/g, '/').match(UPWARD_PATH));
    const folders = new Set([posix.dirname(file), projectOf(file)?.root ?? '.']);
    for (const path of paths) {
      const targets = [...folders].map((folder) => posix.join(workspace, folder, path).replace(/\/$/, ''));
      const [nearest = ''] = targets;
      // A path is taken from the project's folder only if it means nothing from the file's own.
      const isInside = (target: string): boolean => `${target}/`.startsWith(`${workspace}/`);
      const escaped = path.replace(/\W/g, '\\$&');
      const isImport = new RegExp(`(from |import |require\\()['"]${escaped}['"]`).test(text);
      const outside = (isImport ? [nearest] : targets).filter((target) => !isInside(target));
      const cause = outside.map((target) => changeAt(target, changed, enclosing)).find(Boolean);
      if (cause) add(file, cause);
    }
  }
  return naming;
}

/** A change at or below a path. A module or a tsconfig out there may load any other of its kind. */
function changeAt(
  target: string,
  changed: readonly string[],
  { head }: EnclosingComparison,
): string | undefined {
  if (target.startsWith('..') || target === '.') return undefined;
  const stem = target.replace(/\.[cm]?js$/, '');
  const isNamed = (path: string): boolean =>
    path === target || path.startsWith(`${target}/`) || path.startsWith(`${stem}.`);
  const named = changed.find(isNamed);
  if (named) return named;
  const files = [...head.files.keys()].filter(isNamed);
  const loaded = new Set(files.map(languageOf));
  const extendsOthers = files.some((path) => /tsconfig[^/]*$/.test(path));
  return changed.find((path) => {
    const language = languageOf(path);
    return language
      ? loaded.has(language)
      : path.endsWith('.json') && (extendsOthers || files.some(languageOf));
  });
}

import { posix } from 'node:path';
import { anyGlob } from '@nx-impact/core/globs';
import type { Project, Snapshot } from '@nx-impact/core/model';
import type { BuilderOptions } from './builder';

const DEFAULT_INCLUDE = ['**/*.spec.ts', '**/*.test.ts'];
const GLOB_SYNTAX = /[*?[\]{}]|[@+!]\(/;

/** The test files that the builder finds. A path that is no glob may name a folder, a test, or the subject of one. */
export function testFilesOf(
  { include = DEFAULT_INCLUDE, exclude = [] }: BuilderOptions,
  project: Project,
  head: Snapshot,
): string[] {
  const folder = posix.join(project.sourceRoot ?? posix.join(project.root, 'src'), '.').replace(/\/$/, '');
  const fromFolder = (pattern: string) =>
    posix.normalize(pattern.startsWith(`${folder}/`) ? pattern.slice(folder.length + 1) : pattern);

  const named: string[] = [];
  const globs = include.map(fromFolder).flatMap((pattern) => {
    if (GLOB_SYNTAX.test(pattern)) return pattern;
    const path = posix.join(folder, pattern);
    const siblings = ['.spec', '.test'].map((infix) => path.replace(/(\.[^./]*)?$/, `${infix}$1`));
    const file = [...siblings, path].find((each) => head.files.has(each));
    if (file) named.push(file);
    return file ? [] : posix.join(pattern, '**/*.@(spec|test).@(ts|tsx)');
  });

  const literalFolder = folder.replace(/[()[\]{}*?!+@]/g, '\\$&');
  const fromRoot = (glob: string) => posix.join(literalFolder, glob);
  const isNegated = (glob: string) => /^![^(]/.test(glob);
  const isIncluded = anyGlob(globs.filter((glob) => !isNegated(glob)).map(fromRoot));
  const excluded = [...exclude, ...globs.filter(isNegated).map((glob) => glob.slice(1))].map(fromFolder);
  // A glob that matches a folder excludes all that is in it.
  const isExcluded = anyGlob(excluded.flatMap((glob) => [glob, posix.join(glob, '**')]).map(fromRoot));
  const staysInside = folder !== '.' && !globs.some((glob) => glob.includes('..'));
  const candidates = [...head.files.keys()].filter((path) => !staysInside || path.startsWith(`${folder}/`));
  const matched = candidates.filter((path) => isIncluded(path) && !isExcluded(path));
  return [...new Set([...named, ...matched])].sort();
}

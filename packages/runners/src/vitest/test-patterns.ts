import { isAbsolute, posix, resolve } from 'node:path';
import { fromRoot, slashed } from '../probe/child/paths';
import { globPattern, isNegated } from '../probe/child/patterns';
import { escapeRegExp } from '../probe/match';
import type { Pattern, SuiteSettings, TestPatterns } from '../probe/protocol';
import type { TestConfig } from './api';

export function testPatternsOf(
  config: TestConfig,
  filters: readonly string[],
): Pick<SuiteSettings, 'tests' | 'typeTests'> {
  const { include, exclude, includeSource = [], typecheck } = config;
  const folder = fromRoot(config.dir ?? config.root);
  const patterns = (globs: readonly string[], excluded: readonly string[]) =>
    toPatterns(folder, globs, excluded, filters);
  const inSource = { ...patterns(includeSource, exclude), containing: 'import.meta.vitest' };
  const runtime = [patterns(include, exclude), ...(includeSource.length > 0 ? [inSource] : [])];
  return {
    tests: typecheck.enabled && typecheck.only ? [] : runtime,
    typeTests: typecheck.enabled ? [patterns(typecheck.include, typecheck.exclude)] : [],
  };
}

function toPatterns(
  folder: string,
  globs: readonly string[],
  excluded: readonly string[],
  filters: readonly string[],
): TestPatterns {
  const include = globs.filter((glob) => !isNegated(glob));
  const exclude = [
    ...excluded.filter((glob) => !isNegated(glob)),
    ...globs.filter(isNegated).map((glob) => glob.slice(1)),
  ];
  // Patterns from the folder are shared between projects, so the workspace root is the base only when it has to be.
  const leavesFolder =
    filters.length > 0 || [...include, ...exclude].some((glob) => isAbsolute(glob) || glob.startsWith('..'));
  const rebase = (glob: string) => {
    if (isAbsolute(glob)) return fromRoot(glob);
    return leavesFolder ? posix.join(folder.replace(/[()[\]{}*?!+@]/g, '\\$&'), glob) : glob;
  };
  return {
    folders: [leavesFolder ? '.' : folder],
    absolute: false,
    include: include.map((glob) => globPattern(rebase(glob))),
    exclude: [
      // A glob that matches a folder excludes all that is in it.
      ...exclude
        .flatMap((glob) => (glob.endsWith('**') ? [glob] : [glob, posix.join(glob, '**')]))
        .map((glob) => globPattern(rebase(glob))),
      ...outsideFilters(filters),
    ],
  };
}

/** A test's path must hold one of the texts on the command line. */
function outsideFilters(filters: readonly string[]): Pattern[] {
  if (filters.length === 0) return [];
  const texts = filters
    .map((filter) => slashed(filter).replace(/:\d+$/, ''))
    .flatMap((text) => [text, fromRoot(resolve(text))]);
  return [[`^(?!.*(?:${texts.map(escapeRegExp).join('|')}))`, 'i']];
}

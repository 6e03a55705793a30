import type { Config } from '@jest/types';
import { ownPaths, slashed } from '../probe/child/paths';
import { globPattern, isNegated, pathPattern } from '../probe/child/patterns';
import { escapeRegExp } from '../probe/match';
import type { Pattern, TestPatterns } from '../probe/protocol';

export function testPatternsOf(config: Config.ProjectConfig, argv: Config.Argv): TestPatterns {
  // A later glob can bring back what a negated one took out. Such negations are dropped, which can only add files.
  const lastPositive = config.testMatch.findLastIndex((glob) => !isNegated(glob));
  const include = [
    ...config.testMatch.filter((glob) => !isNegated(glob)).map(globPattern),
    ...config.testRegex.map((regex) => pathPattern(typeof regex === 'string' ? regex : regex.source)),
  ];
  const extensions = config.moduleFileExtensions.map(escapeRegExp).join('|');
  return {
    folders: ownPaths(config.roots),
    absolute: true,
    include: include.length > 0 ? include : [['', '']],
    exclude: [
      [`(?<!\\.(?:${extensions}))$`, ''],
      ...config.testMatch.slice(lastPositive + 1).map((glob) => globPattern(glob.slice(1))),
      ...[...config.testPathIgnorePatterns, ...config.modulePathIgnorePatterns].map((source) =>
        pathPattern(source),
      ),
      ...outsideNamedPaths(argv),
    ],
  };
}

/** The paths on the command line are regular expressions, of which a test must match one. */
function outsideNamedPaths(argv: Config.Argv): Pattern[] {
  const named = [argv._, argv['testPathPattern'] ?? [], argv.testPathPatterns ?? []].flat().map(String);
  if (named.length === 0) return [];
  // Versions differ in what they anchor a pattern to, so anchors are dropped, which can only add files.
  const sources = named.map((path) =>
    (argv.runTestsByPath ? escapeRegExp(slashed(path)) : path).replace(/^(\^|(\\?\.){1,2}\/)+/, ''),
  );
  return [pathPattern(`^(?!.*(?:${sources.join('|')}))`, 'i')];
}

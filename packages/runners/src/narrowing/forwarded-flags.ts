/** Flags of the runners and their executors that change neither which tests run nor what those load. */
const HARMLESS = new Set(
  [
    ...[
      'bail',
      'ci',
      'color',
      'colors',
      'silent',
      'passWithNoTests',
      'run',
      'logHeapUsage',
      'testTimeout',
      'retry',
    ],
    ...['reporter', 'reporters', 'outputFile', 'json', 'useStderr', 'testLocationInResults'],
    ...['maxWorkers', 'minWorkers', 'runInBand', 'i', 'w', 'fileParallelism', 'workerIdleMemoryLimit'],
    ...['forceExit', 'detectOpenHandles', 'cache', 'watchman'],
    ...['coverageReporters', 'coverageDirectory', 'reportsDirectory'],
  ].map(canonical),
);
const COVERAGE = new Set(['coverage', 'codeCoverage', 'collectCoverage', 'coverage.enabled'].map(canonical));
/** These only choose test files, so each file that runs does just what it would without them. */
const CHOOSING = new Set(
  ['testFile', 'testFiles', 'testPathPattern', 'testPathPatterns', 'runTestsByPath', 'shard'].map(canonical),
);
/** Harmless to a selection, but a pass with more time is no pass with less. */
const TIMEOUT = canonical('testTimeout');
const FLAG = /^--?(no-)?([^=]+)(?:=(.*))?$/s;

export interface ForwardedFlags {
  /** The first argument whose effect on the tests is unknown. */
  readonly doubtful: string | undefined;
  /** Whether coverage is turned on. */
  readonly coverage: boolean;
}

/** Judges the arguments that Nx passes on to its tasks. */
export function judgeForwarded(args: readonly string[]): ForwardedFlags {
  let coverage = false;
  let mayTakeValue = false;
  for (const arg of args) {
    const [, negated, name = '', value] = FLAG.exec(arg) ?? [];
    const flag = canonical(name);
    // Any other bare word could be a filter on the names of test files.
    const isValue: boolean = mayTakeValue && /^(\d+%?|true|false)$/.test(arg);
    const isOff = Boolean(negated) || value === 'false';
    if (COVERAGE.has(flag)) coverage ||= !isOff;
    else if (!isValue && !HARMLESS.has(flag) && !(flag === 'watch' && isOff))
      return { doubtful: arg, coverage };
    mayTakeValue = !isValue && value === undefined;
  }
  return { doubtful: undefined, coverage };
}

/**
 * Those of a task's arguments that a record of it has to name. Undefined if one has an unknown effect: no command
 * skips a file under such an argument, so the record would serve nobody.
 */
export function argumentsThatMatter(args: readonly string[]): string[] | undefined {
  const flags = args.flatMap((arg, at) => {
    const [, , name, value = args[at + 1]] = FLAG.exec(arg) ?? [];
    // Any other word is the value of a flag, or chooses files.
    return name === undefined || arg === '--' ? [] : { arg, flag: canonical(name), value };
  });
  const isKnown = ({ arg, flag }: (typeof flags)[number]) =>
    CHOOSING.has(flag) || judgeForwarded([arg]).doubtful === undefined;
  if (!flags.every(isKnown)) return undefined;
  return flags.filter(({ flag }) => flag === TIMEOUT).map(({ flag, value }) => `${flag}=${value}`);
}

function canonical(name: string): string {
  return name.replaceAll('-', '').toLowerCase();
}

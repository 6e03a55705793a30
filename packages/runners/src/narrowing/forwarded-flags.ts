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
    const [, negated, name = '', value] = /^--?(no-)?([^=]+)(?:=(.*))?$/s.exec(arg) ?? [];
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

function canonical(name: string): string {
  return name.replaceAll('-', '').toLowerCase();
}

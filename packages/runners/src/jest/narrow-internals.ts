// A filter sees only paths. What else narrowing needs is reached through the Jest that this process has loaded.
import { createRequire } from 'node:module';
import type { FileResult } from '../outcome/outcome';

interface AggregatedResult {
  readonly testResults: readonly {
    readonly testFilePath: string;
    readonly numFailingTests: number;
    readonly testExecError?: unknown;
    readonly perfStats?: { readonly start: number; readonly end: number };
  }[];
}

/** Jest hands the results of a run to its sequencer, which custom sequencers extend. */
export function observeResults(listener: (results: FileResult[]) => void): void {
  for (const { exports } of loadedCopies(/[\\/]@jest[\\/]test-sequencer[\\/]build[\\/]index\.js$/)) {
    const { prototype } = exports.default;
    const { cacheResults } = prototype;
    prototype.cacheResults = function (tests: unknown, results: AggregatedResult) {
      listener(
        results.testResults.map(({ testFilePath, numFailingTests, testExecError, perfStats }) => ({
          path: testFilePath,
          failed: numFailingTests > 0 || Boolean(testExecError),
          milliseconds: perfStats ? perfStats.end - perfStats.start : 0,
        })),
      );
      return cacheResults.call(this, tests, results);
    };
  }
}

/** Returns whether it worked. */
export function dropThresholds(): boolean {
  const reporters = loadedCopies(/[\\/]@jest[\\/]core[\\/]build[\\/]index\.js$/)
    .map(({ filename }) => createRequire(filename)('@jest/reporters').CoverageReporter.prototype)
    .filter((prototype) => '_checkThreshold' in prototype);
  for (const prototype of reporters) prototype._checkThreshold = () => {};
  return reporters.length > 0;
}

function loadedCopies(path: RegExp): NodeJS.Module[] {
  return Object.entries(require.cache).flatMap(([file, loaded]) =>
    loaded && path.test(file) ? [loaded] : [],
  );
}

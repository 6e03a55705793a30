// A filter sees only paths. What else narrowing needs is reached through the Jest that this process has loaded.
import type { Config } from '@jest/types';
import type { FileResult } from '../outcome/outcome';
import type { Test } from './run/jest-types';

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

const intercepted = new WeakSet<object>();

export interface Search {
  readonly tests: readonly Test[];
}

/**
 * Jest's exported `SearchSource` is what calls a filter. It has the configs, and its result has each file's project.
 * Tools that only list files, such as Nx's plugin for Jest, search without the filter, and are left alone.
 */
export function interceptSearch(
  around: (globalConfig: Config.GlobalConfig, search: () => Promise<Search>) => Promise<Search>,
): void {
  for (const { exports } of loadedCopies(/[\\/]@jest[\\/]core[\\/]build[\\/]index\.js$/)) {
    const prototype = exports.SearchSource?.prototype;
    const getTestPaths = prototype?.getTestPaths;
    if (!getTestPaths || intercepted.has(prototype)) continue;
    intercepted.add(prototype);
    prototype.getTestPaths = function (globalConfig: Config.GlobalConfig, ...rest: unknown[]) {
      const search = () => getTestPaths.call(this, globalConfig, ...rest);
      return typeof rest.at(-1) === 'function' ? around(globalConfig, search) : search();
    };
  }
}

function loadedCopies(path: RegExp): NodeJS.Module[] {
  return Object.entries(require.cache).flatMap(([file, loaded]) =>
    loaded && path.test(file) ? [loaded] : [],
  );
}

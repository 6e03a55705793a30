import { createRequire } from 'node:module';
import { relative, sep } from 'node:path';
import type { Config } from '@jest/types';
import type { FileEnd } from '../../record';
import type { Test, TestResult } from './jest-types';

/** No result means that the file could not run. */
export function endOf({ path }: Test, result: TestResult | undefined, global: Config.GlobalConfig): FileEnd {
  if (!result) return { path, result: 'failed', milliseconds: 0 };
  const { testResults: cases, snapshot, perfStats } = result;
  const milliseconds = perfStats.end - perfStats.start;
  if (result.numFailingTests > 0 || result.testExecError || result.leaks || cases.length === 0)
    return { path, result: 'failed', milliseconds };

  const wasRetried = cases.some(({ invocations = 1 }) => invocations > 1);
  const touchedSnapshots = global.updateSnapshot === 'all' || snapshot.added + snapshot.updated > 0;
  const isPartial = wasRetried || touchedSnapshots || Boolean(global.testNamePattern);
  return { path, result: isPartial ? 'partial' : 'passed', milliseconds };
}

export interface SkippedFile extends Pick<TestResult, 'coverage' | 'v8Coverage'> {
  readonly reason: string;
}

/** A file with one skipped case, whose title is the reason. */
export function skippedResult(
  { path, context: { config } }: Test,
  { reason, ...coverage }: SkippedFile,
): TestResult {
  const results: typeof import('@jest/test-result') = createRequire(jestRunnerOf(config))(
    '@jest/test-result',
  );
  const empty = results.createEmptyTestResult();
  const time = Date.now();
  // JUnit reporters name a suite after its outermost title.
  const file = relative(config.rootDir, path).replaceAll(sep, '/');
  const skippedCase = {
    ...{ title: reason, fullName: `${file} ${reason}`, ancestorTitles: [file], status: 'pending' as const },
    ...{ duration: 0, failureDetails: [], failureMessages: [], numPassingAsserts: 0 },
  };
  return {
    ...empty,
    ...coverage,
    testFilePath: path,
    displayName: config.displayName,
    skipped: true,
    numPendingTests: 1,
    testResults: [skippedCase],
    perfStats: { ...empty.perfStats, start: time, end: time },
  };
}

/** Jest's own runner, which the others extend, and through which its other packages are found. */
export function jestRunnerOf({ runner }: Config.ProjectConfig): string {
  return /[\\/]jest-runner[\\/]/.test(runner) ? runner : createRequire(runner).resolve('jest-runner');
}

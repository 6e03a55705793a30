import type { Config } from '@jest/types';

export const BUILT_IN_REPORTER = /^(default|summary|github-actions|agent)$/;

/** Whether something other than the console gets the results, and expects every file among them. */
export function writesReports(global: Config.GlobalConfig): boolean {
  const hasOwnReporter = (global.reporters ?? []).some(([name]) => !BUILT_IN_REPORTER.test(name));
  return Boolean(hasOwnReporter || global.json || global.testResultsProcessor || global.collectCoverage);
}

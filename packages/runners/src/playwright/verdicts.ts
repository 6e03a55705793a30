import type { Suite, TestCase } from '@playwright/test/reporter';
import type { FileResult } from '../outcome/outcome';
import type { FileEnd } from '../record/task/assemble';

/** One spec file in one project. */
export interface SpecRun {
  readonly path: string;
  readonly project: Suite;
  readonly tests: readonly TestCase[];
}

export function specRunsOf(root: Suite): SpecRun[] {
  return root.suites.flatMap((project) =>
    project.suites.flatMap((file) =>
      file.location ? { path: file.location.file, project, tests: file.allTests() } : [],
    ),
  );
}

/** A test that was left out after another had failed is skipped too, but was not expected to be. */
export function resultOf(tests: readonly TestCase[]): FileEnd['result'] {
  if (tests.some((test) => test.outcome() === 'unexpected')) return 'failed';
  const passedAtOnce = ({ results: [first, retry], expectedStatus }: TestCase) =>
    first?.status === expectedStatus && !retry;
  return tests.every((test) => passedAtOnce(test) && !isFocused(test)) ? 'passed' : 'partial';
}

export function millisecondsOf(tests: readonly TestCase[]): number {
  return tests
    .flatMap(({ results }) => results)
    .reduce((sum, { duration }) => sum + Math.max(duration, 0), 0);
}

/** Whether `.only` chose it, and so may have left others of its file out. */
function isFocused(entry: TestCase | Suite | undefined): boolean {
  return entry !== undefined && (Reflect.get(entry, '_only') === true || isFocused(entry.parent));
}

/** How each file ended, in all its projects together. */
export function fileResultsOf(specs: readonly SpecRun[]): FileResult[] {
  return [...new Set(specs.map(({ path }) => path))].map((path) => {
    const tests = specs.flatMap((spec) => (spec.path === path ? spec.tests : []));
    return { path, failed: resultOf(tests) === 'failed', milliseconds: millisecondsOf(tests) };
  });
}

import { isAbsolute, relative, sep } from 'node:path';
import type { Input } from '@nx-impact/core/verify';
import type { Bench, Scratch, Verifier } from './verifier';

/** What one test file did. */
export interface TestRun {
  /** By the id of each instrumented function that it called, the inputs that could be copied. */
  readonly calls: Map<string, Input[]>;
  /** The names of the tests that failed. Undefined if the file did not finish. */
  failures: readonly string[] | undefined;
  /** It tried to have an effect, so it did not run as it usually does. */
  wasStopped: boolean;
}

/** A file that says nothing for this long is taken to hang. */
const SILENCE_MILLISECONDS = 60_000;

/** Runs test files with the revision that is in place. */
export async function runTests(
  verifier: Verifier,
  tests: readonly string[],
  bench: Bench,
  scratch: Scratch,
): Promise<Map<string, TestRun>> {
  const runs = new Map<string, TestRun>(
    tests.map((test) => [test, { calls: new Map(), failures: undefined, wasStopped: false }]),
  );
  const harness = verifier.startTests(tests, bench, scratch);
  try {
    for (;;) {
      const report = await harness.next(SILENCE_MILLISECONDS);
      if (!report || report.kind === 'done' || report.kind === 'failed') return runs;
      if (!('test' in report)) continue;
      const run = runs.get(
        isAbsolute(report.test) ? relative(scratch.root, report.test).replaceAll(sep, '/') : report.test,
      );
      if (!run) continue;
      if (report.kind === 'stopped') run.wasStopped = true;
      else if (report.kind === 'tested') run.failures = report.failures.toSorted();
      else
        run.calls.set(report.id, [
          ...(run.calls.get(report.id) ?? []),
          ...(report.input ? [report.input] : []),
        ]);
    }
  } finally {
    await harness.stop();
  }
}

import type { DecidedTest } from '@nx-impact/core/model';

/** Test files of which one thing is true. */
export interface Cause {
  /** A clause about each of them, such as `it starts git`. */
  readonly why: string;
  readonly files: readonly string[];
}

export interface RecordHealth {
  /** The test files that can have a record, once for each target that runs them. */
  readonly testFiles: number;
  readonly holding: number;
  /** Why the others have none that holds. The commonest cause comes first. */
  readonly lacking: readonly Cause[];
  /** What records could not follow, so that the static doubts about it stay. */
  readonly incomplete: readonly Cause[];
}

export function recordHealthOf(tests: readonly DecidedTest[]): RecordHealth | undefined {
  if (tests.length === 0) return undefined;
  const lacking = tests.filter(({ record }) => record?.state !== 'holds');
  return {
    testFiles: tests.length,
    holding: tests.length - lacking.length,
    lacking: byCause(lacking, ({ record }) => [record?.why ?? 'it has no record']),
    incomplete: byCause(tests, ({ record }) => record?.gaps.map((gap) => `it ${gap}`) ?? []),
  };
}

function byCause(tests: readonly DecidedTest[], causesOf: (test: DecidedTest) => readonly string[]): Cause[] {
  const files = new Map<string, string[]>();
  for (const test of tests) {
    for (const why of causesOf(test)) {
      const known = files.get(why) ?? [];
      files.set(why, known);
      known.push(test.file);
    }
  }
  const causes = Array.from(files, ([why, each]) => ({ why, files: each.sort() }));
  return causes.sort((a, b) => b.files.length - a.files.length);
}

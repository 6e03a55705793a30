// Decides, before global setup, which files Jest schedules, and begins to record them.
import type { Config } from '@jest/types';
import { bundlePath } from '@nx-impact/core/model';
import { beginTask, packageOf, type RecordingTask } from '../../record';
import { FILE_RUNNERS } from '../entries';
import { watchOutside } from '../record/outside';
import { writesReports } from '../reports';
import { isBatch } from './batch';
import type { Test, TestContext } from './jest-types';
import type { SkippedFile } from './results';
import { chooseSkipped, tasksOf, type JestTask } from './tasks';

/** What the runner needs to know of one run of Jest. */
export interface Run {
  readonly tasks: readonly JestTask[];
  readonly recording: RecordingTask | undefined;
  /** By absolute path. The first call decides. */
  skipped(): Promise<ReadonlyMap<string, SkippedFile>>;
}

/** By each context that names this package's runner: the user's own, and its run. */
export const standIns = new WeakMap<TestContext, { readonly context: TestContext; readonly run: Run }>();

/** The result gives, for some of the tests, those that Jest is to schedule. */
export async function prepareRun(
  global: Config.GlobalConfig,
  tests: readonly Test[],
): Promise<(tests: readonly Test[]) => Test[]> {
  const tasks = tasksOf(tests);
  let decision: ReturnType<Run['skipped']> | undefined;
  const skipped = () =>
    (decision ??= (async () => {
      const all: [string, SkippedFile][] = [];
      for (const task of tasks) all.push(...(await chooseSkipped(task, global)));
      return new Map(all);
    })());

  const isIsolated = tests.every(({ context }) => FILE_RUNNERS.includes(packageOf(context.config.runner)));
  const runsTests = isIsolated && !global.listTests && !Reflect.get(global, 'collectTests');
  // A report lists every file, and a batch has to answer Nx. Coverage is fitted after global setup, which may generate code.
  const leftOut = runsTests && (writesReports(global) || isBatch()) ? new Map() : await skipped();
  const kept = (found: readonly Test[]) => found.filter(({ path }) => !leftOut.has(path));
  // With no file left Jest would fail. Nobody waits for a report, so global setup is spared too.
  if (leftOut.size > 0 && kept(tests).length === 0) process.exit(0);
  if (!runsTests || tests.length === 0) return kept;

  const names = tasks.flatMap(({ name }) => name ?? []);
  const recording = await beginTask(names);
  if (recording) watchOutside(recording.session);
  if (!recording && tasks.every(({ claim }) => !claim)) return kept;
  const standInOf = standInMaker({ tasks, recording, skipped });
  return (found) => kept(found).map((test) => ({ ...test, context: standInOf(test.context) }));
}

function standInMaker(run: Run): (context: TestContext) => TestContext {
  const made = new Map<TestContext, TestContext>();
  return (context) => {
    const standIn = made.get(context) ?? {
      ...context,
      config: { ...context.config, runner: bundlePath('jest-runner') },
    };
    made.set(context, standIn);
    standIns.set(standIn, { context, run });
    return standIn;
  };
}

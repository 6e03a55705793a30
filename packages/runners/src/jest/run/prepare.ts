// Decides, before global setup, which files run, and begins to record them.
import { resolve } from 'node:path';
import type { Config } from '@jest/types';
import { bundlePath } from '@nx-impact/core/model';
import { announce } from '../../narrowing/announce';
import { claimTask, type Claim } from '../../narrowing/claim';
import { reasonToSkip } from '../../narrowing/skips';
import { beginTask, packageOf, type RecordingTask } from '../../record';
import { FILE_RUNNERS } from '../entries';
import { watchOutside } from '../record/outside';
import { writesReports } from '../reports';
import { skippedAmong } from '../skipped';
import type { Test, TestContext } from './jest-types';

/** What the runner needs to know of one run of Jest. */
export interface Run {
  readonly claim: Claim | undefined;
  readonly recording: RecordingTask | undefined;
  /** By absolute path, why a file that reaches the runner is not to run. */
  readonly reasons: ReadonlyMap<string, string>;
}

/** By each context that names this package's runner: the user's own, and its run. */
export const standIns = new WeakMap<TestContext, { readonly context: TestContext; readonly run: Run }>();

/** The result gives, for some of the tests, those that Jest is to schedule. */
export async function prepareRun(
  globalConfig: Config.GlobalConfig,
  tests: readonly Test[],
): Promise<(tests: readonly Test[]) => Test[]> {
  const claim = claimTask();
  const offered = new Set(tests.map(({ path }) => path));
  const skipped = claim ? skippedAmong(claim, offered) : new Map<string, string>();
  if (claim) announce(claim, skipped.size, offered.size);

  const isIsolated = tests.every(({ context }) => FILE_RUNNERS.includes(packageOf(context.config.runner)));
  const runsTests = isIsolated && !globalConfig.listTests && !Reflect.get(globalConfig, 'collectTests');
  const reportsSkips = runsTests && writesReports(globalConfig);
  // With no file left Jest would fail. Nobody waits for a report, so global setup is spared too.
  if (!reportsSkips && skipped.size > 0 && skipped.size === offered.size) process.exit(0);

  const recording = runsTests && skipped.size < offered.size ? await beginTask() : undefined;
  if (recording) watchOutside(recording.session);
  const reasons = new Map(
    [...skipped].map(([path, file]) => [path, claim ? reasonToSkip(claim.task, file) : '']),
  );
  const run: Run = { claim, recording, reasons };

  const standInOf = standInMaker(run);
  return (found) => {
    const kept = found.filter(({ path }) => reportsSkips || !skipped.has(path));
    if (!runsTests || !(claim || recording)) return kept;
    return kept.map((test) => ({ ...test, context: standInOf(test.context) }));
  };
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

/** The plan lists the likeliest failures first. A sequencer of the user's own has the last word. */
export function inOrder(
  tests: readonly Test[],
  { claim }: Run,
  { testSequencer }: Config.GlobalConfig,
): Test[] {
  if (claim?.mode !== 'narrow' || packageOf(testSequencer) !== '@jest/test-sequencer') return [...tests];
  const ranks = new Map(claim.task.selected.map((file, rank) => [resolve(claim.root, file), rank]));
  const rankOf = ({ path }: Test) => ranks.get(path) ?? ranks.size;
  return [...tests].sort((a, b) => rankOf(a) - rankOf(b));
}

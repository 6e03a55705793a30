// The tasks of Nx that one run of Jest serves: one, or in batch mode one for each of its projects.
import { resolve } from 'node:path';
import type { Config } from '@jest/types';
import { announce } from '../../narrowing/announce';
import { claimTask, type Claim } from '../../narrowing/claim';
import { reasonToSkip, withWholeCoverage } from '../../narrowing/skips';
import { nameOfTask, packageOf, type TaskName } from '../../record';
import { carryCoverage } from '../coverage/carry';
import { skippedAmong } from '../skipped';
import { batchedTargetFinder, claimInBatch, isBatch } from './batch';
import type { Test } from './jest-types';
import type { SkippedFile } from './results';

export interface JestTask {
  readonly name: TaskName | undefined;
  readonly claim: Claim | undefined;
  /** With the user's own contexts. */
  readonly tests: readonly Test[];
}

export function tasksOf(tests: readonly Test[]): JestTask[] {
  if (!isBatch()) return [{ name: nameOfTask(), claim: claimTask(), tests }];
  const targetOf = batchedTargetFinder(resolve(process.env['NX_WORKSPACE_ROOT'] ?? ''));
  const tasks = [...new Set(tests.map(({ context }) => context))].map((context) => {
    const name = targetOf(context.config);
    return {
      name,
      claim: name && claimInBatch(name),
      tests: tests.filter((test) => test.context === context),
    };
  });
  // This keeps the plan from the tests.
  claimTask();
  return tasks;
}

/** Says how many files run, and returns the others by absolute path. */
export async function chooseSkipped(
  task: JestTask,
  global: Config.GlobalConfig,
): Promise<Map<string, SkippedFile>> {
  if (!task.claim) return new Map();
  const carried =
    global.collectCoverage &&
    task.claim.mode === 'narrow' &&
    (await carryCoverage(task.claim, task.tests, global));
  const planned = carried ? withWholeCoverage(task.claim.task, (file) => carried.has(file)) : task.claim.task;
  const claim = { ...task.claim, task: planned };

  const offered = new Set(task.tests.map(({ path }) => path));
  const skipped = [...skippedAmong(claim, offered)];
  announce(claim, skipped.length, offered.size);
  return new Map(
    skipped.map(([path, file]) => [
      path,
      { reason: reasonToSkip(planned, file), ...(carried && carried.get(file)) },
    ]),
  );
}

/** The plan lists the likeliest failures first. A sequencer of the user's own has the last word. */
export function inOrder(
  tests: readonly Test[],
  tasks: readonly JestTask[],
  global: Config.GlobalConfig,
): Test[] {
  if (packageOf(global.testSequencer) !== '@jest/test-sequencer') return [...tests];
  const ranks = new Map(
    tasks.flatMap(({ claim }) =>
      claim?.mode === 'narrow'
        ? claim.task.selected.map((file, rank) => [resolve(claim.root, file), rank] as const)
        : [],
    ),
  );
  const rankOf = ({ path }: Test) => ranks.get(path) ?? ranks.size;
  return tests.toSorted((a, b) => rankOf(a) - rankOf(b));
}

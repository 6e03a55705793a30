import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { PostTasksExecutionContext } from '@nx/devkit';
import { type Plan, type PlannedTask, readTallies, say, type Tally } from '@nx-impact/runners/narrowing';
import { handoverId } from './handover';
import { runFolder } from './run-folder';
import { closingLine, filesOf, savingIn, type TaskSaving } from './saving';
import { taskName } from './task-id';

const SUFFIX = '.savings.json';

/** Says what narrowing saved. `nx-impact run` may start Nx several times, so it gets the figures to add them up. */
export function reportSaving(plan: Plan, folder: string, context: PostTasksExecutionContext): void {
  if (plan.mode !== 'narrow' || plan.refusal || filesOf(plan.tasks) === 0) return;
  const handed = handoverId(context.argv ?? []);
  const tallies = readTallies(folder);
  const statuses = new Map(
    Object.values(context.taskResults).map(({ task, status }) => [taskName(task.target), status]),
  );
  const savings = plan.tasks.flatMap((task) => {
    const status = statuses.get(taskName(task));
    const tally = tallies.find((each) => taskName(each) === taskName(task));
    return status === undefined ? [] : savingOfTask(task, status, tally, handed !== undefined);
  });

  if (handed) writeFileSync(join(runFolder(handed), context.id + SUFFIX), JSON.stringify(savings));
  else say(closingLine(savings, filesOf(plan.tasks)));
}

function savingOfTask(
  task: PlannedTask,
  status: string,
  tally: Tally | undefined,
  isRun: boolean,
): TaskSaving {
  if (tally) return savingIn(task, tally.skipped);
  const planned = savingIn(task, task.refusal ? [] : task.skipped);
  if (status.includes('cache')) return { ...planned, ran: 0, replayed: planned.ran };
  if (status === 'skipped') return { ...planned, ran: 0 };
  // Its runner did not read the plan. Only `run` narrows such a task, by its arguments.
  return isRun ? planned : savingIn(task, []);
}

/** What the hooks have left in the folder of a handover. */
export function readSavings(folder: string): TaskSaving[] {
  return readdirSync(folder)
    .filter((name) => name.endsWith(SUFFIX))
    .flatMap((name): TaskSaving[] => JSON.parse(readFileSync(join(folder, name), 'utf8')));
}

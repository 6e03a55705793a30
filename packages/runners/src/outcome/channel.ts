// Every runner reports its results here. They are left beside the plan, where the command collects them as it ends.
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { messageOf } from '@nx-impact/core/model';
import { say } from '../narrowing/announce';
import type { Claim } from '../narrowing/claim';
import type { FileResult, TaskOutcome } from './outcome';
import { describeShadow, shadowFigures } from './shadow';

const SUFFIX = '.outcome.json';

/** Whether anything reads this task's outcomes. If not, a runner need not watch for them. */
export function wantsOutcomes({ mode }: Claim): boolean {
  return mode === 'shadow';
}

/** Called in the task, once its runner has finished. It never fails the task. */
export function reportOutcomes(claim: Claim, results: readonly FileResult[]): void {
  const { project, target } = claim.task;
  const skipped = new Set(claim.task.skipped);
  const files = results.map(({ path, failed, milliseconds }) => {
    const file = relative(claim.root, path).replaceAll(sep, '/');
    return { file, failed, milliseconds, skippable: skipped.has(file) };
  });
  const outcome: TaskOutcome = { project, target, files };

  if (claim.mode === 'shadow') for (const line of describeShadow(shadowFigures(files))) say(line);
  try {
    writeFileSync(join(dirname(claim.planPath), randomUUID() + SUFFIX), JSON.stringify(outcome));
  } catch (error) {
    say(`warning: the results of this task are missing from the command's report: ${messageOf(error)}`);
  }
}

/** What the tasks of a command reported, sorted by project and target. `folder` holds the command's plan. */
export function readOutcomes(folder: string): TaskOutcome[] {
  const idOf = ({ project, target }: TaskOutcome) => `${project}:${target}`;
  return readdirSync(folder)
    .filter((name) => name.endsWith(SUFFIX))
    .map((name): TaskOutcome => JSON.parse(readFileSync(join(folder, name), 'utf8')))
    .sort((a, b) => (idOf(a) < idOf(b) ? -1 : 1));
}

// A task may run more than its plan says. What it really skips is left beside the plan, for the command's closing line.
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt, type TargetId } from '@nx-impact/core/model';
import type { Claim } from './claim';

const SUFFIX = '.tally.json';

/** One start of a runner. */
export interface Tally extends TargetId {
  readonly skipped: readonly string[];
}

export function leaveTally({ planPath, mode, task }: Claim): void {
  const tally: Tally = {
    project: task.project,
    target: task.target,
    ...task.standsFor,
    skipped: mode === 'narrow' ? task.skipped : [],
  };
  attempt(() => writeFileSync(join(dirname(planPath), randomUUID() + SUFFIX), JSON.stringify(tally)));
}

/** `folder` holds the command's plan. */
export function readTallies(folder: string): Tally[] {
  return readdirSync(folder)
    .filter((name) => name.endsWith(SUFFIX))
    .flatMap((name) => attempt((): Tally => JSON.parse(readFileSync(join(folder, name), 'utf8'))) ?? []);
}

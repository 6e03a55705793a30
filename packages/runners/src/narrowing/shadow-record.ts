import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { TargetId } from '@nx-impact/core/model/test-target';
import { countFiles, say } from './announce';
import type { Claim } from './claim';

export const RECORD_SUFFIX = '.shadow.json';

export interface FileResult {
  /** Absolute. */
  readonly path: string;
  readonly failed: boolean;
  readonly milliseconds: number;
}

/** What narrowing would have done to a run. Times are sums over test files, which may have run side by side. */
export interface ShadowFigures {
  readonly files: number;
  readonly skippable: readonly string[];
  readonly milliseconds: number;
  readonly skippableMilliseconds: number;
  /** The skippable files that failed. */
  readonly missed: readonly string[];
}

export interface ShadowRecord extends TargetId, ShadowFigures {}

/** Prints the task's figures, and leaves them beside the plan for the summary of the whole command. */
export function recordShadow(claim: Claim, results: readonly FileResult[]): void {
  const { project, target, skipped } = claim.task;
  const listed = new Map(skipped.map((file) => [resolve(claim.root, file), file]));
  const skippable = results.filter(({ path }) => listed.has(resolve(path)));
  const names = (some: readonly FileResult[]) => some.map(({ path }) => listed.get(resolve(path))!).sort();
  const time = (some: readonly FileResult[]) => Math.round(some.reduce((sum, r) => sum + r.milliseconds, 0));
  const record: ShadowRecord = {
    project,
    target,
    files: results.length,
    skippable: names(skippable),
    milliseconds: time(results),
    skippableMilliseconds: time(skippable),
    missed: names(skippable.filter(({ failed }) => failed)),
  };
  for (const line of describeShadow(record)) say(line);
  try {
    writeFileSync(join(dirname(claim.planPath), randomUUID() + RECORD_SUFFIX), JSON.stringify(record));
  } catch (error) {
    say(`warning: this task is missing from the shadow report: ${String(error)}`);
  }
}

export function describeShadow(figures: ShadowFigures): string[] {
  const seconds = (milliseconds: number) => `${(milliseconds / 1000).toFixed(1)} s`;
  const files = `${figures.skippable.length} of ${countFiles(figures.files)}`;
  const time = `${seconds(figures.skippableMilliseconds)} of ${seconds(figures.milliseconds)}`;
  return [
    `would have skipped ${files}, saving ${time}${figures.missed.length ? '' : ', and missed no failure'}`,
    ...figures.missed.map((file) => `would have MISSED the failure of ${file}`),
  ];
}

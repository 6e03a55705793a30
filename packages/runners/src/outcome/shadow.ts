import { countFiles } from '../narrowing/announce';
import type { FileOutcome } from './outcome';

/** What narrowing would have done to a run. Times are sums over test files, which may have run side by side. */
export interface ShadowFigures {
  readonly files: number;
  readonly skippable: readonly string[];
  readonly milliseconds: number;
  readonly skippableMilliseconds: number;
  /** The skippable files that failed. */
  readonly missed: readonly string[];
}

export function shadowFigures(outcomes: readonly FileOutcome[]): ShadowFigures {
  const skippable = outcomes.filter((outcome) => outcome.skippable);
  return {
    files: outcomes.length,
    skippable: namesOf(skippable),
    milliseconds: timeOf(outcomes),
    skippableMilliseconds: timeOf(skippable),
    missed: namesOf(skippable.filter(({ failed }) => failed)),
  };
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

function namesOf(outcomes: readonly FileOutcome[]): string[] {
  return outcomes.map(({ file }) => file).sort();
}

function timeOf(outcomes: readonly FileOutcome[]): number {
  return Math.round(outcomes.reduce((sum, { milliseconds }) => sum + milliseconds, 0));
}

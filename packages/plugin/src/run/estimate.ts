import type { Analysis } from '../analysis/analyse';
import { isSkippedByRecord, runTargetsOf } from '../tasks/run-targets';
import { savingOf } from '../tasks/saving';
import { includes } from '../tasks/task-id';
import { affectedTargets, withNewImports } from './affected';

/** What a selection would save, in the targets that can be narrowed. */
export interface Estimate {
  /** The test files of the targets that are affected, or that have a selected test. */
  readonly nxAlone: number;
  /** How long those of them that are skipped took when they last ran. */
  readonly savedMilliseconds: number;
  readonly skippedByRecord: number;
}

export async function estimateSaving(analysis: Analysis): Promise<Estimate> {
  const affected = await affectedTargets(analysis, await withNewImports(analysis), () => []);
  const savings = runTargetsOf(analysis, [])
    .filter((target) => target.selected.length > 0 || includes(affected, target))
    .map(savingOf);
  return {
    nxAlone: savings.reduce((sum, { files }) => sum + files, 0),
    savedMilliseconds: Math.round(savings.reduce((sum, { milliseconds }) => sum + milliseconds, 0)),
    skippedByRecord: analysis.decisions.filter(isSkippedByRecord).length,
  };
}

import type { RecordOptions } from '@nx-impact/core/select';
import { isForeseen } from '@nx-impact/runners/narrowing';
import type { RunTarget } from '../tasks/run-targets';
import { skipsOf } from '../tasks/skips';

interface Standing {
  /** Whether `nx affected` would start the target. */
  readonly isAffected: boolean;
  readonly isHome: boolean;
  readonly records: RecordOptions | undefined;
}

/** Whether a target has to start as it is, even if none of its tests is selected. */
export function mustStart(target: RunTarget, { isAffected, isHome, records }: Standing): boolean {
  // Deleting a test can fail a threshold, and CI expects each report.
  const isExpected = target.enforcesCoverage || target.writesReports;
  // No other shard reports on the files that this one skips.
  const hasFiles = target.skipped.length > (target.elsewhere?.length ?? 0);
  if (isExpected && isAffected && (isHome || hasFiles) && target.selected.length === 0) return true;
  if (!records) return false;

  // Only the task can tell whether a record still holds once its prerequisites have run.
  return Object.values(skipsOf(target)).some(
    ({ by, proviso }) =>
      proviso !== undefined &&
      (isAffected || by === 'record') &&
      !isForeseen(proviso, records.conditionsOf(target).environment),
  );
}

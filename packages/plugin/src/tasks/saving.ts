import type { TargetId, TargetSelection } from '@nx-impact/core/model';
import { countFiles, type PlannedTask } from '@nx-impact/runners/narrowing';
import type { RunTarget } from './run-targets';
import { skipsOf } from './skips';

/** What narrowing does to one task that Nx alone would run whole. Other shards' files do not count. */
export interface TaskSaving extends TargetId {
  readonly files: number;
  readonly ran: number;
  /** The files that were selected, and whose pass Nx had in its cache. */
  readonly replayed: number;
  /** How long the skipped files took when they last ran, as far as they have records. */
  readonly milliseconds: number;
}

type Files = Pick<PlannedTask, keyof TargetId | 'selected' | 'skipped' | 'skips'>;

/** The saving of a task that runs just what was selected. */
export function savingOf(target: RunTarget): TaskSaving {
  return savingIn({ ...target, skips: skipsOf(target) }, target.skipped);
}

/** The saving of a task that has in the end left out these files. */
export function savingIn(task: Files, skipped: readonly string[]): TaskSaving {
  const { project, target, skips = {} } = task;
  const isOwn = (file: string) => skips[file]?.by !== 'shard';
  const saved = skipped.filter(isOwn);
  const ran = task.selected.length + task.skipped.length - skipped.length;
  const milliseconds = sum(saved.map((file) => skips[file]?.milliseconds ?? 0));
  return { project, target, files: ran + saved.length, ran, replayed: 0, milliseconds };
}

export function filesOf(targets: readonly Pick<TargetSelection, 'selected' | 'skipped'>[]): number {
  return sum(targets.map(({ selected, skipped }) => selected.length + skipped.length));
}

/** `total` is the number of test files in all the targets that the command named. */
export function closingLine(savings: readonly TaskSaving[], total: number): string {
  const [ran, replayed, files, milliseconds] = (['ran', 'replayed', 'files', 'milliseconds'] as const).map(
    (figure) => sum(savings.map((saving) => saving[figure])),
  );
  const cached = replayed ? ` and replayed ${replayed} from Nx's cache` : '';
  return `ran ${ran} of ${countFiles(total)}${cached}. ${againstNx(files ?? 0, milliseconds ?? 0)}`;
}

/** Times are sums over test files, which may run side by side. */
export function againstNx(files: number, milliseconds: number): string {
  const time = milliseconds > 0 ? `: ${durationOf(milliseconds)} saved, by recorded durations` : '';
  return `Nx alone would run ${files}${time}.`;
}

function durationOf(milliseconds: number): string {
  const seconds = milliseconds / 1000;
  if (seconds < 10) return `${Math.max(seconds, 0.1).toFixed(1)} s`;
  return seconds < 120 ? `${Math.round(seconds)} s` : `${Math.round(seconds / 60)} min`;
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}

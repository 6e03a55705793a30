// What a runner asks about the files that it leaves out. All files are from the workspace root.
import type { PlannedTask, Skip } from './plan';

const REASONS: Record<Skip['by'], string> = {
  proof: 'nothing that it uses, loads or reads has changed',
  record: 'it has passed before, and nothing that it depends on has changed since',
  shard: 'it belongs to another shard',
};

/** A whole sentence, for test reports. */
export function reasonToSkip({ skips }: PlannedTask, file: string): string {
  return `Skipped by nx-impact: ${REASONS[skips?.[file]?.by ?? 'proof']}.`;
}

/**
 * The task of a run that collects coverage, in which a file is skipped only if its coverage can be carried over.
 * The files of other shards stay skipped, as those shards report on them.
 */
export function withWholeCoverage(task: PlannedTask, isCarried: (file: string) => boolean): PlannedTask {
  return alsoRunning(task, (file) => task.skips?.[file]?.by !== 'shard' && !isCarried(file));
}

/** The task with some of its skipped files selected. */
export function alsoRunning(task: PlannedTask, mustRun: (file: string) => boolean): PlannedTask {
  const added = new Set(task.skipped.filter(mustRun));
  if (added.size === 0) return task;
  return {
    ...task,
    selected: [...task.selected, ...added],
    skipped: task.skipped.filter((file) => !added.has(file)),
  };
}

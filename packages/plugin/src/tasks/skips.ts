import type { Skip } from '@nx-impact/runners/narrowing';
import type { RunTarget } from './run-targets';

/** The files that a target would skip on a machine with no records, sorted. */
export function skippedWithoutRecords({ records, skipped, elsewhere = [] }: RunTarget): string[] {
  return [...new Set([...(records?.skippedWithout ?? skipped), ...elsewhere])].sort();
}

/** What the task needs to know about each file that it skips. */
export function skipsOf(target: RunTarget): Record<string, Skip> {
  const { records, skipped } = target;
  const elsewhere = new Set(target.elsewhere);
  const byRecord = new Set(target.byRecord);
  const entries = [...skipped, ...(records?.passedWhereRecorded ?? [])].flatMap((file): [string, Skip][] => {
    if (elsewhere.has(file)) return [[file, { by: 'shard' }]];
    const milliseconds = records?.milliseconds[file];
    const held = records?.held[file];
    if (milliseconds === undefined && !held && !byRecord.has(file)) return [];
    return [[file, { by: byRecord.has(file) ? 'record' : 'proof', ...held, milliseconds }]];
  });
  return Object.fromEntries(entries);
}

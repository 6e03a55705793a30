import type { Selection, TargetSelection } from '@nx-impact/core/model';
import { isSkippedByRecord } from '../tasks/run-targets';
import { taskName } from '../tasks/task-id';
import type { Analysis } from './analyse';

export interface PublicSelection extends Selection {
  readonly targets: readonly (Omit<TargetSelection, 'records'> & { readonly skippedByRecord: string[] })[];
}

/** The selection for other programs, without what only a task needs: provisos, and paths on this machine. */
export function publicSelection({ selection, decisions }: Analysis): PublicSelection {
  const byRecord = new Map(selection.targets.map((target) => [taskName(target), [] as string[]]));
  for (const test of decisions.filter(isSkippedByRecord)) byRecord.get(taskName(test))?.push(test.file);
  const targets = selection.targets.map(
    ({ project, target, runner, enforcesCoverage, selected, skipped }) => {
      const skippedByRecord = byRecord.get(taskName({ project, target }))?.sort() ?? [];
      return { project, target, runner, enforcesCoverage, selected, skipped, skippedByRecord };
    },
  );
  return { ...selection, targets };
}

// Further questions about a change that has been analysed. They reuse its revisions and the runners' answers.
import type { Selection, TargetId, TestTarget } from '@nx-impact/core/model';
import { selectTests } from '@nx-impact/core/select';
import type { Analysis } from '../analysis/analyse';
import { taskName } from './task-id';

/** The analysis again, for these targets alone, and as if only the files that `counts` accepts had changed. */
export async function reselect(
  { workspace, comparison: all }: Analysis,
  targets: readonly TestTarget[],
  counts: (path: string) => boolean = () => true,
): Promise<Analysis> {
  const comparison = { ...all, changes: all.changes.filter(({ path }) => counts(path)) };
  return { workspace, comparison, targets, selection: await selectTests({ comparison, workspace, targets }) };
}

/**
 * One selected test vouches that a changed file loads, for all the others that load it. A test in a task that is not
 * started vouches for nothing, so the tasks that are started then choose among their own tests.
 */
export async function withStartedWitnesses(
  analysis: Analysis,
  isStarted: (task: TargetId) => boolean,
): Promise<Analysis> {
  const { selection, targets } = analysis;
  const leftOut = selection.tests.filter((test) => !isStarted(test));
  if (leftOut.length === 0) return analysis;
  const { selection: own } = await reselect(analysis, targets.filter(isStarted));
  const verdicts = new Map(own.targets.map((target) => [taskName(target), target]));
  const merged: Selection = {
    ...selection,
    tests: [...own.tests, ...leftOut],
    targets: selection.targets.map((target) => verdicts.get(taskName(target)) ?? target),
  };
  return { ...analysis, selection: merged };
}

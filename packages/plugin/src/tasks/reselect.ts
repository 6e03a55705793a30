// Further questions about a change that has been analysed. They reuse its revisions and the runners' answers.
import type { Selection, TargetId, TestTarget } from '@nx-impact/core/model';
import { judgeTests } from '@nx-impact/core/select';
import type { Analysis } from '../analysis/analyse';
import { taskName } from './task-id';

/** The static analysis again, for these targets alone, and as if only the files that `counts` accepts had changed. */
export async function reselect(
  { workspace, comparison: all }: Analysis,
  targets: readonly TestTarget[],
  counts: (path: string) => boolean = () => true,
): Promise<Analysis> {
  const comparison = { ...all, changes: all.changes.filter(({ path }) => counts(path)) };
  return { workspace, comparison, targets, ...(await judgeTests({ comparison, workspace, targets })) };
}

/**
 * One selected test vouches that a changed file loads, for all the others that load it. A test in a task that is not
 * started vouches for nothing, so the tasks that are started then choose among their own tests.
 */
export async function withStartedWitnesses(
  analysis: Analysis,
  isStarted: (task: TargetId) => boolean,
): Promise<Analysis> {
  return analysis.selection.tests.every(isStarted) ? analysis : judgedAgain(analysis, isStarted);
}

/** The analysis, with some of its targets judged anew, apart from the others and under its `records`. */
export async function judgedAgain(
  analysis: Analysis,
  isAsked: (task: TargetId) => boolean,
): Promise<Analysis> {
  const { comparison, workspace, records, selection, decisions } = analysis;
  const targets = analysis.targets.filter(isAsked);
  const anew = await judgeTests({ comparison, workspace, targets, records });
  const verdicts = new Map(anew.selection.targets.map((target) => [taskName(target), target]));
  const merged: Selection = {
    ...selection,
    tests: [...anew.selection.tests, ...selection.tests.filter((test) => !isAsked(test))],
    targets: selection.targets.map((target) => verdicts.get(taskName(target)) ?? target),
  };
  const kept = decisions.filter((test) => !isAsked(test));
  return { ...analysis, selection: merged, decisions: [...anew.decisions, ...kept] };
}

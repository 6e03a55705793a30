import type { TargetId, WholeTarget, Workspace } from '@nx-impact/core/model';
import type { RequiredTask } from '@nx-impact/runners/narrowing';
import type { Analysis } from '../analysis/analyse';
import { withIdleMarked } from '../idle/candidates';
import type { NxArguments } from './arguments';
import { causesOf } from './causes';
import type { Handover } from './handover';
import { linkFinder } from './links';
import type { NxView } from './nx-view';
import { overlookedWarnings, requiredTasks, type Scope } from './overlooked';
import { withStartedWitnesses } from './reselect';
import { mayRunTests } from './runs-tests';
import { analyseForRun, selectionForRun, unwiredWarnings } from './select-for-run';
import { affectedTest, excludedProjects, filesThatNxCounts } from './started';
import { includes } from './task-id';

export interface HookSelection extends Handover {
  readonly opaque: readonly WholeTarget[];
  readonly required: readonly RequiredTask[];
  readonly warnings: readonly string[];
}

interface Standing {
  readonly isAffected: boolean;
  readonly mayChangeVerdict: boolean;
  readonly mayEndEarly?: boolean;
}

/** The selection for a command in which Nx chooses the tasks, and so may leave some out. */
export async function selectForHook(
  workspace: Workspace,
  args: NxArguments,
  view: NxView,
  { isAffected, mayChangeVerdict, mayEndEarly }: Standing,
): Promise<HookSelection> {
  const names = args.targets.filter((name) => mayRunTests(name, view.graph, view.nxJson, workspace.options));
  const first = await analyseForRun(workspace, args.range, names, args);
  const scope = await scopeOf(first, args, view, isAffected);
  const isStarted = (task: TargetId) => scope.isAffected(task) && !scope.isExcluded(task);
  const analysis = await withStartedWitnesses(first, isStarted);
  const { selection, opaque, unwired, assumptions } = selectionForRun(analysis, args);
  const causes = await causesOf(analysis);
  const required = mayChangeVerdict ? await requiredTasks(analysis, scope, view) : [];
  const wired = selection.targets.filter((target) => !includes(unwired, target));
  return {
    targets: mayEndEarly ? await withIdleMarked(wired, analysis, isStarted) : wired,
    assumptions,
    causes: { ...causes, tasks: causes.tasks.filter(isStarted) },
    opaque,
    required,
    warnings: [
      ...selection.warnings,
      ...unwiredWarnings(unwired),
      ...overlookedWarnings(analysis, scope, required),
    ],
  };
}

/** `isAffected` is false for `run-many`, which overlooks nothing. */
async function scopeOf(
  analysis: Analysis,
  args: NxArguments,
  view: NxView,
  isAffected: boolean,
): Promise<Scope> {
  const { workspace, selection, targets } = analysis;
  const excluded = excludedProjects(args.exclude, view.graph.nodes, workspace.root);
  const isExcluded = ({ project }: TargetId) => excluded.has(project);
  const changed = await filesThatNxCounts(analysis, args.range);
  const linksOf = linkFinder(analysis);
  const wanted = [
    ...selection.targets.filter(({ selected }) => selected.length > 0),
    ...selection.wholeTargets,
    ...targets.filter((target) => target.kind === 'opaque' && linksOf(target).length > 0),
  ].filter((task) => isAffected && !isExcluded(task));
  const question = { root: workspace.root, range: args.range, changed, isInput: view.isInput };
  return { changed, isExcluded, isAffected: affectedTest(wanted, question) };
}

import { parserAccidents } from '@nx-impact/core/select';
import type {
  ChangeRange,
  NarrowableTarget,
  Selection,
  TargetId,
  WholeTarget,
  Workspace,
} from '@nx-impact/core/model';
import { judgeForwarded } from '@nx-impact/runners/narrowing';
import { analyse, type Analysis } from '../analysis/analyse';
import type { NxArguments } from './arguments';
import { causesOf, type Causes } from './causes';
import { rangeOfRun, withConfiguration } from './real-run';
import { includes } from './task-id';

export interface RunSelection {
  readonly selection: Selection;
  /** The targets that cannot be narrowed, affected or not. */
  readonly opaque: readonly WholeTarget[];
  /** The targets whose runner would not read the plan, and what to add to its config. */
  readonly unwired: readonly WholeTarget[];
  readonly assumptions: readonly Assumption[];
  readonly causes: Causes;
  /** What widened the selection here, and may not on another machine. */
  readonly accidents: readonly string[];
}

export type Assumption = Pick<NarrowableTarget, keyof TargetId | 'assumedVariables'>;

/** The analysis of the tests as they will run under Nx's arguments. */
export async function analyseForRun(
  workspace: Workspace,
  range: ChangeRange,
  names: readonly string[] | undefined,
  { configuration }: NxArguments,
): Promise<Analysis> {
  return analyse({
    cwd: workspace.root,
    range: await rangeOfRun(range, workspace),
    targets: names,
    workspace: withConfiguration(workspace, configuration),
  });
}

/** What a run needs to know of an analysis. */
export async function selectionForRun(analysis: Analysis, { forwarded }: NxArguments): Promise<RunSelection> {
  const { selection, targets } = analysis;
  const causes = await causesOf(analysis);
  const narrowable = targets.filter((target) => target.kind === 'narrowable');
  const judged = judgeForwarded(forwarded).coverage ? narrowable.filter((t) => t.hasCoverageThresholds) : [];
  const because = ({ project, target }: TargetId, reason: string | undefined) =>
    reason ? [{ project, target, reason }] : [];
  return {
    selection: {
      ...selection,
      targets: selection.targets.map((target) =>
        includes(judged, target) ? { ...target, enforcesCoverage: true } : target,
      ),
    },
    opaque: targets.flatMap((target) =>
      because(target, target.kind === 'opaque' ? target.reason : undefined),
    ),
    unwired: narrowable.flatMap((target) => because(target, target.missingWiring)),
    assumptions: narrowable.map(({ project, target, assumedVariables }) => ({
      project,
      target,
      assumedVariables,
    })),
    causes,
    accidents: [
      ...targets
        .filter((target) => target.kind === 'opaque' && target.accidental)
        .map(({ project, target }) => `the config of ${project}:${target} hung or was killed`),
      ...parserAccidents().map((path) => `the parser hung or failed on ${path}`),
    ],
  };
}

export function unwiredWarnings(unwired: readonly WholeTarget[]): string[] {
  const [first, ...others] = unwired;
  if (!first) return [];
  const more = others.length > 0 ? ` "nx-impact doctor" lists ${others.length} more.` : '';
  return [`${first.project}:${first.target} runs whole. ${first.reason}${more}`];
}

import { parserAccidents } from '@nx-impact/core/select';
import type {
  ChangeRange,
  NarrowableTarget,
  Selection,
  TargetId,
  WholeTarget,
  Workspace,
} from '@nx-impact/core/model';
import { argumentsThatMatter } from '@nx-impact/runners/narrowing';
import { analyse, type Analysis } from '../analysis/analyse';
import type { NxArguments } from './arguments';
import { rangeOfRun, withConfiguration } from './real-run';
import { runTargetsOf, type RunTarget } from './run-targets';

export type SelectionToRun = Omit<Selection, 'targets'> & { readonly targets: readonly RunTarget[] };

export interface RunSelection {
  readonly selection: SelectionToRun;
  /** The targets that cannot be narrowed, affected or not. */
  readonly opaque: readonly WholeTarget[];
  /** The targets whose runner would not read the plan, and what to add to its config. */
  readonly unwired: readonly WholeTarget[];
  readonly assumptions: readonly Assumption[];
  /** What widened the selection here, and may not on another machine. */
  readonly accidents: readonly string[];
}

export type Assumption = Pick<NarrowableTarget, keyof TargetId | 'assumedVariables' | 'through'>;

/** The analysis of the tests as they will run under Nx's arguments. */
export async function analyseForRun(
  workspace: Workspace,
  range: ChangeRange,
  names: readonly string[] | undefined,
  { configuration, forwarded }: NxArguments,
  records = true,
): Promise<Analysis> {
  return analyse({
    cwd: workspace.root,
    range: await rangeOfRun(range, workspace),
    targets: names,
    workspace: withConfiguration(workspace, configuration),
    records,
    args: argumentsThatMatter(forwarded),
  });
}

/** What a run needs to know of an analysis. */
export function selectionForRun(analysis: Analysis, { forwarded }: NxArguments): RunSelection {
  const { selection, targets } = analysis;
  const narrowable = targets.filter((target) => target.kind === 'narrowable');
  const because = ({ project, target }: TargetId, reason: string | undefined) =>
    reason ? [{ project, target, reason }] : [];
  return {
    selection: { ...selection, targets: runTargetsOf(analysis, forwarded) },
    opaque: targets.flatMap((target) =>
      because(target, target.kind === 'opaque' ? target.reason : undefined),
    ),
    unwired: narrowable.flatMap((target) => because(target, target.missingWiring)),
    assumptions: narrowable.map(({ project, target, assumedVariables, through }) => ({
      project,
      target,
      assumedVariables,
      through,
    })),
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

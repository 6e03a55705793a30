// A task that only starts another through Nx hands its part of the plan on. `relay.ts` is the other end.
import type { StartedTask, TargetId } from '@nx-impact/core/model';
import type { PlannedTask } from '@nx-impact/runners/narrowing';
import type { Causes } from './causes';
import type { NxView } from './nx-view';
import { type Circumstances, planTasks } from './plan-tasks';
import type { RunTarget } from './run-targets';
import { taskName } from './task-id';
import { unhashedCauses } from './unhashed';

export interface RelayContext {
  readonly targets: readonly RunTarget[];
  readonly causes: Causes;
  readonly view: NxView;
  readonly circumstances: Circumstances;
}

/** The task, with the plan for the Nx that it starts. That Nx caches by itself, so the inner task is hashed anew. */
export function withRelay(
  { through = [], ...task }: PlannedTask & { readonly through?: readonly StartedTask[] | undefined },
  context: RelayContext,
): PlannedTask {
  const outer: TargetId = { project: task.project, target: task.target };
  const isOuter = (other: TargetId) => taskName(other) === taskName(outer);
  const selection = context.targets.find(isOuter);
  if (!selection) return task;

  const relayed = (from: PlannedTask, [next, ...later]: readonly StartedTask[]): PlannedTask => {
    if (!next) return { ...from, assumedVariables: task.assumedVariables };
    const { configuration, ...id } = next;
    const tasks = context.causes.tasks.filter(isOuter).map((causes) => ({ ...causes, ...id }));
    const planned = planTasks([{ ...selection, ...id }], {
      ...context.circumstances,
      configuration,
      consumersOf: () => [],
      unhashed: unhashedCauses({ ...context.causes, tasks }, context.view),
    });
    const inner = planned.tasks.map((each) => relayed({ ...each, standsFor: outer }, later));
    // Only the last task has the variables that the runner's config reads.
    return { ...from, assumedVariables: undefined, relay: { tasks: inner, inputs: planned.variables } };
  };
  return relayed(task, through);
}

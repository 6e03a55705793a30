// An affected target with no selected test is idle. `nx affected` would start it, and that can fail without any test
// that the selection knows: in a task that runs first, or in a test that is generated.
import type { TargetId } from '@nx-impact/core/model';
import { includes, taskName } from '../tasks/task-id';
import { withPrerequisites, type Prerequisite, type PrerequisitesOf } from './prerequisites';

export interface AffectedTests {
  /** The affected targets that can be narrowed, whether or not they have a selected test. */
  readonly tasks: readonly TargetId[];
  /** The targets that start even if they have no selected test. */
  readonly mustStart: readonly TargetId[];
  readonly prerequisitesOf: PrerequisitesOf;
  /** Whether the command's arguments reach the task as they would if another task depended on it. */
  readonly mayStartAlone: (task: TargetId) => boolean;
  readonly withUnlistedTests: (tasks: readonly TargetId[]) => Promise<TargetId[]>;
}

/**
 * What to start for the idle tasks: their prerequisites, which spares the start of a runner, or else the tasks
 * themselves. What the `started` tasks bring along is left out. `narrowable` has every task that is narrowed.
 */
export function standInsFor(
  idle: readonly TargetId[],
  {
    started,
    narrowable,
  }: { readonly started: readonly TargetId[]; readonly narrowable: readonly TargetId[] },
  { prerequisitesOf, mayStartAlone }: Pick<AffectedTests, 'prerequisitesOf' | 'mayStartAlone'>,
): TargetId[] {
  const covered = withPrerequisites(started, prerequisitesOf);
  const wanted = idle.flatMap((task): readonly TargetId[] => {
    const needed = beneathTests(task, narrowable, prerequisitesOf).filter(
      (each) => !covered.has(taskName(each)),
    );
    return needed.every((each) => each.standsAlone && mayStartAlone(each)) ? needed : [task];
  });
  return [
    ...new Map(
      wanted.map(({ project, target }) => [taskName({ project, target }), { project, target }]),
    ).values(),
  ];
}

/**
 * A prerequisite that is itself a narrowed test task has its selected tests run anyway, so it is looked through. So is
 * a server, which no test needs here, while the build that it waits for may fail.
 */
function beneathTests(
  task: TargetId,
  narrowable: readonly TargetId[],
  prerequisitesOf: PrerequisitesOf,
): Prerequisite[] {
  const tests = new Map([[taskName(task), task]]);
  const found: Prerequisite[] = [];
  for (const test of tests.values()) {
    for (const needed of prerequisitesOf(test)) {
      if (needed.isServer || includes(narrowable, needed)) tests.set(taskName(needed), needed);
      else found.push(needed);
    }
  }
  return found;
}

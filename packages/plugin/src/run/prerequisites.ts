import type { ProjectGraph, TaskGraph } from '@nx/devkit';
import type { NarrowableTarget, Project, TargetId } from '@nx-impact/core/model';
import { dependenciesOf, scheduleOf } from '../tasks/consumers';
import { taskName } from '../tasks/task-id';

/** A task that has to finish before another starts. */
export interface Prerequisite extends TargetId {
  /** Whether `nx run-many` starts it just as the task that depends on it would. */
  readonly standsAlone: boolean;
  /** Whether it keeps running for the sake of the task that depends on it, and has no result of its own. */
  readonly isServer: boolean;
}

/** The direct prerequisites of a task. */
export type PrerequisitesOf = (task: TargetId) => readonly Prerequisite[];

/** As much of Nx's graph as it needs to read `dependsOn` and patterns of projects. Asking for all of it takes seconds. */
export function graphOf(projects: readonly Project[]): ProjectGraph {
  const nodes = projects.map(({ name, root, tags, targets }) => {
    const configurations = Object.entries(targets).map(([key, target]) => {
      const {
        executor = 'nx:noop',
        options,
        configurations,
        defaultConfiguration,
        continuous,
        prerequisites,
      } = target;
      return [
        key,
        { executor, options, configurations, defaultConfiguration, continuous, dependsOn: prerequisites },
      ];
    });
    return [
      name,
      { name, type: 'lib', data: { name, root, tags, targets: Object.fromEntries(configurations) } },
    ];
  });
  const dependencies = projects.map(({ name, dependencies }) => [
    name,
    dependencies.map((target) => ({ source: name, target, type: 'static' })),
  ]);
  return {
    nodes: Object.fromEntries(nodes),
    externalNodes: {},
    dependencies: Object.fromEntries(dependencies),
  };
}

/** Answers for these tasks, and for all that they lead to. */
export function prerequisiteFinder(
  tasks: readonly (TargetId & Pick<NarrowableTarget, 'through'>)[],
  projects: readonly Project[],
  { configuration, root }: { readonly configuration: string | undefined; readonly root: string },
): PrerequisitesOf {
  const byName = new Map(projects.map((project) => [project.name, project]));
  const waiting = tasks
    .flatMap((task) => [task, ...(task.through ?? [])])
    .filter(({ project, target }) => byName.get(project)?.targets[target]?.prerequisites?.length);
  if (waiting.length === 0) return () => [];

  const targets = [...new Set(waiting.map(({ target }) => target))];
  const schedule = scheduleOf(graphOf(projects), { targets, configuration }, root);
  const found = new Map<string, Prerequisite[]>();
  for (const { id, target } of Object.values(schedule.tasks)) {
    const needed = [
      ...dependenciesOf(schedule, schedule.dependencies[id]),
      ...dependenciesOf(schedule, schedule.continuousDependencies[id]),
    ];
    found.set(taskName(target), needed.map(toPrerequisite));
  }
  // What an inner task waits for is started by another Nx, in a configuration of its own.
  for (const { through = [], ...task } of tasks.filter((each) => each.through)) {
    const inner = through.flatMap((each) => found.get(taskName(each)) ?? []);
    const own = found.get(taskName(task)) ?? [];
    found.set(taskName(task), [
      ...own,
      ...inner.map((needed) => ({ ...needed, standsAlone: false, isServer: false })),
    ]);
  }
  return (task) => found.get(taskName(task)) ?? [];
}

/** The tasks, and all that they wait for, by name. */
export function withPrerequisites(
  tasks: readonly TargetId[],
  prerequisitesOf: PrerequisitesOf,
): Map<string, TargetId> {
  const reached = new Map(tasks.map((task) => [taskName(task), task]));
  for (const task of reached.values())
    for (const needed of prerequisitesOf(task)) reached.set(taskName(needed), needed);
  return reached;
}

function toPrerequisite({
  target: { project, target },
  overrides,
  continuous,
}: TaskGraph['tasks'][string]): Prerequisite {
  const getsOptions = Object.keys(overrides).some((key) => key !== '__overrides_unparsed__');
  // Nx splits its list of targets at commas.
  const standsAlone = !continuous && !getsOptions && !target.includes(',');
  return { project, target, standsAlone, isServer: continuous === true };
}

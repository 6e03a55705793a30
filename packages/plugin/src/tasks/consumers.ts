import type { ProjectGraph, Task, TaskGraph } from '@nx/devkit';
import type { TargetId } from '@nx-impact/core/model';
import { ownOutputs } from '../trace-outputs';
import type { NxArguments } from './arguments';
import { requireInstalled } from './installed-nx';
import { taskName } from './task-id';

/** The tasks that the command would schedule if every project were affected. */
export function scheduleOf(
  graph: ProjectGraph,
  args: Pick<NxArguments, 'targets' | 'configuration'>,
  root: string,
): TaskGraph {
  // Only Nx can say what `dependsOn` means, and @nx/devkit does not offer this.
  const { createTaskGraph } = requireInstalled(root)('nx/src/tasks-runner/create-task-graph');
  const projects = Object.values(graph.nodes).filter(({ data }) =>
    args.targets.some((name) => data.targets?.[name]),
  );
  const names = projects.map(({ name }) => name);
  const overrides = { __overrides_unparsed__: [] };
  return createTaskGraph(graph, {}, names, args.targets, args.configuration, overrides);
}

/** Nx 24.1 lists objects where earlier versions list ids. */
export function dependenciesOf(
  schedule: TaskGraph,
  listed: readonly (string | { id: string })[] = [],
): Task[] {
  return listed.flatMap((entry) => schedule.tasks[typeof entry === 'string' ? entry : entry.id] ?? []);
}

/** Finds the scheduled tasks that could read what a test task writes: all that wait for it, bar tests and no-ops. */
export function consumerFinder(
  schedule: TaskGraph,
  graph: ProjectGraph,
  tests: readonly TargetId[],
): (test: TargetId) => TargetId[] {
  const configurationOf = ({ project, target }: TargetId) => graph.nodes[project]?.data.targets?.[target];
  const testKeys = new Set(tests.map(taskName));
  const waiting = new Map<string, TargetId[]>();
  for (const [id, dependencies] of Object.entries(schedule.dependencies)) {
    for (const dependency of dependenciesOf(schedule, dependencies)) {
      const key = taskName(dependency.target);
      if (!waiting.has(key)) waiting.set(key, []);
      waiting.get(key)!.push(schedule.tasks[id]!.target);
    }
  }

  return (test) => {
    if (ownOutputs(configurationOf(test)).length === 0) return [];
    const reached = new Map([[taskName(test), test]]);
    for (const key of reached.keys())
      for (const next of waiting.get(key) ?? []) reached.set(taskName(next), next);
    return [...reached.values()].filter(
      (task) => !testKeys.has(taskName(task)) && configurationOf(task)?.executor !== 'nx:noop',
    );
  };
}

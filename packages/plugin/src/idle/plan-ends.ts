// Nx starts every affected task, and a runner takes seconds to find that it has nothing to run. These tasks end at
// once instead. They are those that `nx-impact run` would not start, and those whose report Nx has cached already.
import { posix } from 'node:path';
import type { Task, TaskGraph } from '@nx/devkit';
import { git, records } from '@nx-impact/core/snapshot';
import { withIdlePreload } from '@nx-impact/runners/idle';
import type { PlannedTask } from '@nx-impact/runners/narrowing';
import { TRACES_FOLDER } from '@nx-impact/runners/record';
import { dependenciesOf } from '../tasks/consumers';
import { setsNodeOptionsFor } from '../tasks/node-options';
import type { NxView } from '../tasks/nx-view';
import { REPORT } from '../tasks/plan-tasks';
import type { RunTarget } from '../tasks/run-targets';
import { taskName } from '../tasks/task-id';
import { ownInputs } from '../wiring';
import { holds } from './report-key';
import { reportFinder } from './reports';

interface Command {
  readonly root: string;
  readonly view: NxView;
  readonly schedule: TaskGraph;
  readonly targets: readonly RunTarget[];
}

/** The tasks, with `idle` set on those that may end at once, and the variable that lets them. */
export async function withEarlyEnds(
  tasks: readonly PlannedTask[],
  nodeOptions: string | undefined,
  command: Command,
): Promise<{ tasks: readonly PlannedTask[]; variables?: Record<string, string> }> {
  const { root, schedule, targets } = command;
  const marks = new Map(targets.flatMap(({ idle, ...id }) => (idle ? [[taskName(id), idle] as const] : [])));
  if (marks.size === 0 || !maySetNodeOptions(command)) return { tasks };
  const scheduled = new Map(Object.values(schedule.tasks).map((task) => [taskName(task.target), task]));
  const findReport = reportFinder(root);
  const written = [...scheduled.values()].map((task) => ({ task, places: placesOf(task) }));
  // To restore a folder would take back what another task has just written there.
  const isOwnReport = (output: string, own: Task) =>
    REPORT.test(output) &&
    written.every(({ task, places }) => task === own || !places.some((place) => holds(output, place)));

  const drafts = tasks.map((planned): PlannedTask => {
    const [mark, task] = [marks.get(taskName(planned)), scheduled.get(taskName(planned))];
    if (!mark || !task || planned.refusal || mayGenerateIn(mark.folders, task, command)) return planned;
    if (mark.reportKey === undefined) return { ...planned, idle: {} };
    const outputs = task.outputs.map(normalised).filter((output) => !holds(TRACES_FOLDER, output));
    const report =
      outputs.every((output) => isOwnReport(output, task)) && findReport(mark.reportKey, outputs);
    return report ? { ...planned, idle: { report } } : planned;
  });
  const ended = await sparingListedFiles(drafts, root);
  if (!ended.some(({ idle }) => idle)) return { tasks };
  return { tasks: ended, variables: { NODE_OPTIONS: withIdlePreload(nodeOptions) } };
}

/** A report takes the place of whatever lies among the outputs, so git has to ignore all of that. */
async function sparingListedFiles(
  tasks: readonly PlannedTask[],
  root: string,
): Promise<readonly PlannedTask[]> {
  const outputsOf = ({ idle }: PlannedTask) => idle?.report?.outputs ?? [];
  const outputs = tasks.flatMap(outputsOf);
  if (outputs.length === 0) return tasks;
  const flags = ['-z', '--cached', '--others', '--exclude-standard'];
  // Git refuses a path outside the repository, and no report is then restored.
  const listed = await git(root, ['ls-files', ...flags, '--', ...outputs]).then(records, () => outputs);
  const isListed = (output: string) => listed.some((path) => holds(output, path));
  return tasks.map((task) => (outputsOf(task).some(isListed) ? { ...task, idle: undefined } : task));
}

/** It must cost no cache hit, and displace no value: Nx takes one from a file only if the variable is not set. */
function maySetNodeOptions({ root, view: { graph, nxJson }, schedule }: Command): boolean {
  // Inside a task, every process has that task's name.
  if (process.env['NX_TASK_TARGET_PROJECT']) return false;
  const tasks = Object.values(schedule.tasks);
  if (setsNodeOptionsFor(tasks, root, graph)) return false;
  return tasks.every(({ target: { project, target } }) => {
    const data = graph.nodes[project]?.data;
    if (!data) return false;
    const definition = JSON.stringify(data.targets?.[target]);
    const isHashed = JSON.stringify(ownInputs(nxJson, data, target)).includes('NODE_OPTIONS');
    return !isHashed && !/"envFile"|\$\{NODE_OPTIONS/.test(definition);
  });
}

/** Whether a task that runs first may write a test, or a file that coverage counts. The plan cannot have seen those. */
function mayGenerateIn(folders: readonly string[], task: Task, { view, schedule }: Command): boolean {
  const reached = new Set([task]);
  for (const { id } of reached)
    for (const listed of [schedule.dependencies[id], schedule.continuousDependencies[id]])
      for (const needed of dependenciesOf(schedule, listed)) reached.add(needed);
  reached.delete(task);

  return [...reached].some((needed) => {
    const { project, target } = needed.target;
    if (view.graph.nodes[project]?.data.targets?.[target]?.executor === 'nx:noop') return false;
    const places = placesOf(needed);
    const isNear = (place: string) => folders.some((each) => holds(each, place) || holds(place, each));
    return places.length === 0 || places.some(isNear);
  });
}

/** The paths that a task writes to. A glob stands for the folder that all its matches are in. */
function placesOf({ outputs }: Task): string[] {
  return outputs
    .filter((output) => !output.startsWith('!'))
    .map((output) => normalised(output.replace(/[^/]*[*?[{(].*$/s, '')));
}

function normalised(path: string): string {
  return posix.join(path.replaceAll('\\', '/'), '.').replace(/\/$/, '');
}

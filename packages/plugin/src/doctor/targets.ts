import type { NxJsonConfiguration, ProjectGraph } from '@nx/devkit';
import type { DecidedTest, NarrowableTarget, TargetId, TestTarget, Workspace } from '@nx-impact/core/model';
import type { Advice } from '@nx-impact/runners/narrowing';
import { runners } from '@nx-impact/runners/targets';
import { describeStale, type StaleCopy } from '../copied-inputs/stale';
import { planTasks } from '../tasks/plan-tasks';
import { taskName } from '../tasks/task-id';
import { cachesTraces, traceOutput } from '../trace-outputs';
import { hasSelectionInput } from '../wiring';

export interface TargetHealth extends TargetId {
  /** `off`: it runs whole until its problems are fixed. `whole`: it is of a kind that cannot be narrowed. */
  readonly status: 'active' | 'off' | 'whole';
  readonly runner?: string;
  readonly testFiles?: number;
  /** For a target that records: how many of them have a record that holds. */
  readonly recorded?: number | undefined;
  readonly problems: readonly string[];
  /** The circumstances in which an active target runs whole all the same, or is overlooked by Nx. */
  readonly notes: readonly string[];
}

export interface Setting {
  readonly workspace: Workspace;
  readonly graph: ProjectGraph;
  readonly nxJson: NxJsonConfiguration;
  readonly registered: boolean;
  /** The tests that can have a record, with what those say. */
  readonly recordable: readonly DecidedTest[];
  /** The tasks that could read a test's outputs, in whichever command. */
  readonly consumersOf: (test: TargetId) => readonly TargetId[];
  readonly staleCopies: readonly StaleCopy[];
  /** By the name of a task, what its tests depend on that Nx does not know. */
  readonly overlooked: ReadonlyMap<string, Advice>;
}

export function healthOf(target: TestTarget, setting: Setting): TargetHealth {
  const health = narrowingOf(target, setting);
  const advice = setting.overlooked.get(taskName(target));
  const stale = setting.staleCopies.filter((copy) => taskName(copy) === taskName(target));
  return {
    ...health,
    problems: [
      ...health.problems,
      ...stale.map((copy) => `The ${copy.field} that init copied for it ${describeStale(copy)}`),
    ],
    notes: [...health.notes, ...(advice ? [`Nx overlooks that ${advice.finding}`] : [])],
  };
}

function narrowingOf(target: TestTarget, setting: Setting): TargetHealth {
  const id = { project: target.project, target: target.target };
  if (target.kind === 'opaque') {
    return { ...id, status: target.fixable ? 'off' : 'whole', problems: [target.reason], notes: [] };
  }
  const testFiles = new Set(target.suites.flatMap(({ tests }) => tests)).size;
  const own = setting.recordable.filter((test) => taskName(test) === taskName(id));
  const { problems, notes } = isNarrowedByRun(target)
    ? checkNarrowedByRun(target)
    : checkNarrowedByHook(target, setting);
  return {
    ...id,
    status: problems.length > 0 ? 'off' : 'active',
    runner: target.runner,
    testFiles,
    recorded: own.length > 0 ? own.filter(({ record }) => record?.state === 'holds').length : undefined,
    problems,
    notes: [...notes, ...recordingNotes(target, setting), ...sharingNotes(target)],
  };
}

function recordingNotes(
  { project, target, runner, records, missingRecording, missingWiring }: NarrowableTarget,
  setting: Setting,
): string[] {
  const data = setting.graph.nodes[project]?.data;
  if (!setting.workspace.options.record || !data) return [];
  if (missingRecording) return [missingRecording];
  if (!records)
    return missingWiring
      ? []
      : [`It is narrowed statically, as nx-impact has no recorder for ${runner} as it is started here.`];
  if (cachesTraces(setting.nxJson, data, target)) return [];
  return [
    `A replay or an agent brings no records along: add "${traceOutput(target)}" to the outputs that it has. init does so where it safely can.`,
  ];
}

function sharingNotes({ suites }: NarrowableTarget): string[] {
  const setting = suites.find(({ sharesGlobals }) => sharesGlobals)?.sharesGlobals;
  if (!setting) return [];
  return [
    `Under ${setting} its files share one global scope, so they all run if one does: remove that setting to skip them one by one.`,
  ];
}

/** Whether the target has a problem of the kind that `init` fixes. */
export function lacksWiring(target: TestTarget, { registered, graph, nxJson }: Setting): boolean {
  if (target.kind === 'opaque' || isNarrowedByRun(target)) return false;
  const hasInput = hasSelectionInput(nxJson, graph.nodes[target.project]!.data, target.target);
  return !registered || !hasInput || target.missingWiring !== undefined;
}

function isNarrowedByRun({ runner }: NarrowableTarget): boolean {
  return runners.some(({ name, narrowWith }) => name === runner && narrowWith);
}

function checkNarrowedByRun({ enforcesCoverage }: NarrowableTarget) {
  return {
    problems: enforcesCoverage
      ? ['The task collects coverage, which would be that of only the tests that ran.']
      : [],
    notes: ['Only "nx-impact run" narrows it.'],
  };
}

function checkNarrowedByHook(target: NarrowableTarget, setting: Setting) {
  const alone = refusalOf(target, setting, () => []);
  const problems = [
    setting.registered ? undefined : 'The plugin is not registered in nx.json.',
    target.missingWiring,
    alone,
  ];
  const withConsumers = alone ? undefined : refusalOf(target, setting, setting.consumersOf);
  const mayEnforce = target.hasCoverageThresholds && !target.enforcesCoverage && !target.carriesCoverage;
  const notes = [
    target.missingLauncher,
    withConsumers && `In a command that schedules both, ${withConsumers}`,
    mayEnforce ? 'With --coverage it enforces thresholds, and runs whole.' : undefined,
  ];
  const given = (texts: (string | undefined)[]) => texts.filter((text) => text !== undefined);
  return {
    problems: given(problems).map((text) => text[0]!.toUpperCase() + text.slice(1)),
    notes: given(notes),
  };
}

/** What the task hook would say to a selection that skips a file. */
function refusalOf(
  target: NarrowableTarget,
  { graph, nxJson }: Setting,
  consumersOf: Setting['consumersOf'],
) {
  const circumstances = { graph, nxJson, configuration: undefined, consumersOf };
  const refusal = planTasks(
    [{ ...target, records: undefined, selected: [], skipped: ['a test'] }],
    circumstances,
  ).tasks[0]?.refusal;
  return refusal && `${refusal}.`;
}

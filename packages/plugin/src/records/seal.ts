import { realpathSync } from 'node:fs';
import { debuglog } from 'node:util';
import type { NxJsonConfiguration } from '@nx/devkit';
import { WITHHELD, type TargetId, type TaskTrace, type Workspace } from '@nx-impact/core/model';
import { sealTraces } from '@nx-impact/core/records';
import { openSnapshot } from '@nx-impact/core/snapshot';
import { digestOfValue } from '@nx-impact/core/trace';
import { argumentsThatMatter } from '@nx-impact/runners/narrowing';
import { readTrace } from '@nx-impact/runners/record';
import { loadTestTargets } from '@nx-impact/runners/targets';
import { noteReports } from '../idle/note-reports';
import { withConfigurations } from '../tasks/real-run';
import { readComputedGraph } from '../tasks/runs-tests';
import { taskName } from '../tasks/task-id';
import { toWorkspace } from '../workspace/convert';
import { type Conditions, conditionsFinder } from './conditions';
import type { TracedTask } from './traces';

export interface SealRequest {
  readonly root: string;
  readonly nxJson: NxJsonConfiguration;
  readonly tasks: readonly TracedTask[];
  readonly onDaemon: boolean;
}

/** The traces of a target, and how it was run. */
interface TracedRun extends TargetId {
  readonly configuration: string | undefined;
  readonly args: readonly string[];
  readonly isReplayed: boolean;
  readonly traces: readonly TaskTrace[];
}

const HASH_VARIABLE = 'NX_TASK_HASH';
const debug = debuglog('nx-impact');

/** Runs in a child process, with the environment that the hook saw. Resolves to the number of records. */
export async function seal({ root, nxJson, tasks, onDaemon }: SealRequest): Promise<number> {
  const plain = toWorkspace(readComputedGraph(root), nxJson, realpathSync.native(root));
  const runs = runsOf(tasks, plain);
  if (runs.size === 0) return 0;

  const workspace = withConfigurations(plain, (task) => runs.get(taskName(task))?.configuration);
  const workingTree = await openSnapshot(workspace.root);
  const names = [...new Set(Array.from(runs.values(), ({ target }) => target))];
  const targets = await loadTestTargets(workspace, workingTree, names, (task) => runs.has(taskName(task)));
  const conditionsOf = conditionsFinder(
    workspace,
    workingTree,
    (task) => runs.get(taskName(task))?.args ?? [],
  );
  const traces = [...runs.values()].flatMap((run) =>
    run.traces.flatMap((trace) => underConditions(trace, conditionsOf(run), onDaemon || run.isReplayed)),
  );
  const { sealed, refused } = await sealTraces({ traces, workspace, targets, workingTree, conditionsOf });
  for (const { file, why } of refused) debug('%s has no record: %s', file, why);
  await noteReports(tasks, { workspace, workingTree, targets, traces });
  return sealed;
}

/** By the name of a target. An atomized task runs one file of the target that was split, and is recorded as that. */
function runsOf(tasks: readonly TracedTask[], { projects }: Workspace): Map<string, TracedRun> {
  const targetsOf = new Map(projects.map(({ name, targets }) => [name, targets]));
  const runs = new Map<string, TracedRun>();
  for (const task of tasks) {
    const { project, configuration, hash } = task;
    const described = targetsOf.get(project)?.[task.target];
    const args = argumentsThatMatter(task.args);
    if (!described || !args) continue;
    const id = { project, target: described.nonAtomizedTarget ?? task.target };
    const run = runs.get(taskName(id)) ?? { ...id, configuration, args, isReplayed: false, traces: [] };
    if (run.configuration !== configuration || run.args.join() !== args.join()) continue;

    const traces = task.traces.flatMap((path) => readTrace(path) ?? []).filter((trace) => isOf(hash, trace));
    const own = traces.map((trace) => ({ ...trace, ...id }));
    if (own.length > 0)
      runs.set(taskName(id), {
        ...run,
        isReplayed: run.isReplayed || task.isReplayed,
        traces: [...run.traces, ...own],
      });
  }
  return runs;
}

/** An interrupted command may have left a trace of the same target under other arguments, and so another hash. */
function isOf(hash: string | undefined, { variables: { salt, digests } }: TaskTrace): boolean {
  const traced = digests[HASH_VARIABLE];
  return traced === undefined || hash === undefined || traced === digestOfValue(salt, HASH_VARIABLE, hash);
}

/**
 * The key names the values that are seen here. A task that was replayed, or whose hook the daemon ran, may have had
 * others, and its trace is then of no use. Otherwise a value that differs was set on the way, as runners set NODE_ENV.
 * It counts as read by every file.
 */
function underConditions(
  trace: TaskTrace,
  { environment, keyedVariables }: Conditions,
  mayDiffer: boolean,
): TaskTrace[] {
  const { salt, digests } = trace.variables;
  const unforeseen = keyedVariables.filter(
    (name) =>
      digests[name] !== WITHHELD && (digests[name] ?? null) !== digestOfValue(salt, name, environment[name]),
  );
  const differing = mayDiffer ? unforeseen.find((name) => name !== 'NODE_ENV') : undefined;
  if (differing) return (debug('%s has no records: it had another %s', taskName(trace), differing), []);
  const variables = [...new Set([...trace.common.variables, ...unforeseen])];
  const known = mayDiffer ? trace : withSecrets(trace, environment);
  return [{ ...known, common: { ...trace.common, variables } }];
}

/**
 * A test that copies all variables may use a secret whose digest the trace withholds, and no task could then confirm
 * its record. The task has inherited the values that are seen here.
 */
function withSecrets(trace: TaskTrace, environment: Conditions['environment']): TaskTrace {
  if (![trace.common, ...trace.files].some(({ copiesVariables }) => copiesVariables)) return trace;
  const { salt, digests } = trace.variables;
  const filled = Object.entries(digests).map(([name, digest]) => [
    name,
    digest === WITHHELD ? (digestOfValue(salt, name, environment[name]) ?? WITHHELD) : digest,
  ]);
  return { ...trace, variables: { salt, digests: Object.fromEntries(filled) } };
}

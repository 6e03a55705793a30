import { createHash } from 'node:crypto';
import type { NxJsonConfiguration, ProjectGraph } from '@nx/devkit';
import type { TargetId } from '@nx-impact/core/model';
import type { PlannedTask } from '@nx-impact/runners/narrowing';
import { ownOutputs } from '../trace-outputs';
import {
  hashedVariable,
  isCached,
  ownInputs,
  projectVariable,
  SELECTION_INPUT,
  UNSEEN_COMMAND,
} from '../wiring';
import type { RunTarget } from './run-targets';
import { skippedWithoutRecords, skipsOf } from './skips';

export interface Circumstances {
  readonly graph: ProjectGraph;
  readonly nxJson: NxJsonConfiguration;
  readonly configuration: string | undefined;
  readonly consumersOf: (test: TargetId) => readonly TargetId[];
  /** Set when the base may not be the user's. It is hashed wherever nothing else would tell the two apart. */
  readonly nonce?: { readonly value: string; readonly always: boolean } | undefined;
  /** Set when the tasks have to run, whatever Nx has cached. It is hashed for each of them. */
  readonly rerun?: string | undefined;
  /** The changed files that matter to a task and are not among its inputs, with their contents. */
  readonly unhashed?: readonly Unhashed[];
}

export interface Unhashed extends TargetId {
  readonly contents: readonly (readonly [path: string, content: string | undefined])[];
}

/** Outputs that a runner keeps whole. Tests may write any other themselves, as they do contracts or screenshots. */
export const REPORT = /cover|lcov|report|junit|result|outputFile/i;

/** Decides for each target whether it may be narrowed, and with which values of the variables that Nx hashes. */
export function planTasks(
  targets: readonly RunTarget[],
  circumstances: Circumstances,
): { tasks: PlannedTask[]; variables: Record<string, string> } {
  const drafts = targets.map((target) => draft(target, circumstances));
  const hashes = new Map<string, ReturnType<typeof createHash>>();
  const add = (name: string, content: unknown) =>
    hashes.set(name, (hashes.get(name) ?? createHash('sha256')).update(JSON.stringify(content)));
  for (const { variable, hashed } of drafts) if (variable) add(variable, hashed);
  // These count whether or not the task skips anything.
  for (const task of circumstances.unhashed ?? []) {
    const name = variableOf(task, circumstances);
    if (name) add(name, [task.project, task.target, task.contents]);
  }
  const values = Object.fromEntries(
    Array.from(hashes, ([name, hash]) => [name, hash.digest('hex').slice(0, 32)]),
  );
  const tasks = drafts.map(({ task, variable: name }) =>
    name ? { ...task, input: { name, value: values[name] ?? '' } } : task,
  );
  return { tasks, variables: values };
}

/** A task whose `variable` is set may skip something, and that variable has to hold a digest of `hashed`. */
function draft(
  selection: RunTarget,
  circumstances: Circumstances,
): { task: PlannedTask; variable?: string | undefined; hashed?: unknown } {
  const { graph, nxJson, configuration, nonce, rerun } = circumstances;
  const { project, target, selected, skipped, usesRecords = false, failed = [] } = selection;
  const { data } = graph.nodes[project]!;
  const { configurations, defaultConfiguration } = data.targets![target]!;
  const passedWhereRecorded = selection.records?.passedWhereRecorded ?? [];
  const task = {
    project,
    target,
    configuration: configuration && configurations?.[configuration] ? configuration : defaultConfiguration,
    selected,
    skipped,
    skips: skipsOf(selection),
    remark: selection.remark,
    ...(passedWhereRecorded.length > 0 && { passedWhereRecorded }),
    // Another shard may have the files that were selected to meet it.
    foreseenResidue: selection.elsewhere?.length ? undefined : selection.records?.foreseenResidue,
  };
  const variable = variableOf(selection, circumstances);
  const refusal = variable
    ? coverageRefusal(selection, circumstances)
    : `Nx would replay a narrowed run as a full one; add "${SELECTION_INPUT}" to the target's inputs`;
  if (refusal) {
    const whole = skipped.length + passedWhereRecorded.length > 0 ? { ...task, refusal } : task;
    return { task: whole, variable: rerun && variable, hashed: rerun };
  }

  // Records differ between machines and reruns, so the hash only says that they may skip more. A known failure is
  // in it too, or a pass that skipped the file would be replayed.
  const proven = skippedWithoutRecords(selection);
  if (proven.length === 0 && !usesRecords) return { task };
  const hashesBase = ownInputs(nxJson, data, target).some(
    (input) => typeof input === 'object' && 'runtime' in input && input.runtime === UNSEEN_COMMAND,
  );
  const salt = rerun ?? (nonce && (nonce.always || !hashesBase) ? nonce.value : undefined);
  return { task, variable, hashed: [project, target, task.configuration, proven, usesRecords, failed, salt] };
}

/** Undefined for a cached task that does not hash the selection. For one that is not cached, any variable will do. */
export function variableOf(
  { project, target }: TargetId,
  { graph, nxJson }: Pick<Circumstances, 'graph' | 'nxJson'>,
): string | undefined {
  const { data } = graph.nodes[project]!;
  return isCached(nxJson, data, target)
    ? hashedVariable(ownInputs(nxJson, data, target))
    : projectVariable(data.root);
}

/** Why a narrowed run would hand a part to something that expects the whole. */
function coverageRefusal(test: RunTarget, { graph, consumersOf }: Circumstances): string | undefined {
  const limit = 'its runner cannot carry over the coverage of skipped files';
  if (test.enforcesCoverage && !test.carriesCoverage) return `the task collects coverage, and ${limit}`;
  const [consumer] = consumersOf(test);
  if (!consumer) return undefined;
  const reader = `${consumer.project}:${consumer.target} may read`;
  if (!test.carriesCoverage) return `${reader} the task's outputs, and ${limit}`;
  const outputs = ownOutputs(graph.nodes[test.project]?.data.targets?.[test.target]);
  const other = outputs.find((output) => !REPORT.test(output));
  return other && `${reader} ${other}, which the tests themselves may write`;
}

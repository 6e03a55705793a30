import { createHash } from 'node:crypto';
import type { NxJsonConfiguration, ProjectGraph } from '@nx/devkit';
import type { TargetId, TargetSelection } from '@nx-impact/core/model';
import type { PlannedTask } from '@nx-impact/runners/narrowing';
import {
  hashedVariable,
  isCached,
  ownInputs,
  projectVariable,
  SELECTION_INPUT,
  UNSEEN_COMMAND,
} from '../wiring';

export interface Circumstances {
  readonly graph: ProjectGraph;
  readonly nxJson: NxJsonConfiguration;
  readonly configuration: string | undefined;
  readonly allowPartialCoverage: boolean;
  readonly consumersOf: (test: TargetId) => readonly TargetId[];
  /** Set when the base may not be the user's. It is hashed wherever nothing else would tell the two apart. */
  readonly nonce?: { readonly value: string; readonly always: boolean } | undefined;
  /** The changed files that matter to a task and are not among its inputs, with their contents. */
  readonly unhashed?: readonly Unhashed[];
}

export interface Unhashed extends TargetId {
  readonly contents: readonly (readonly [path: string, content: string | undefined])[];
}

const OPT_IN = 'set allowPartialCoverage to narrow it';

/** Decides for each target whether it may be narrowed, and with which values of the variables that Nx hashes. */
export function planTasks(
  targets: readonly TargetSelection[],
  circumstances: Circumstances,
): { tasks: PlannedTask[]; variables: Record<string, string> } {
  const drafts = targets.map((target) => draft(target, circumstances));
  const hashes = new Map<string, ReturnType<typeof createHash>>();
  const add = (name: string, content: unknown) =>
    hashes.set(name, (hashes.get(name) ?? createHash('sha256')).update(JSON.stringify(content)));
  for (const { task, variables, salt } of drafts) {
    const { project, target, configuration, skipped, dropsThresholds } = task;
    for (const name of variables) add(name, [project, target, configuration, skipped, dropsThresholds, salt]);
  }
  // These count whether or not the task skips anything.
  for (const task of circumstances.unhashed ?? []) {
    const name = variableOf(task, circumstances);
    if (name) add(name, [task.project, task.target, task.contents]);
  }
  const values = Object.fromEntries(
    Array.from(hashes, ([name, hash]) => [name, hash.digest('hex').slice(0, 32)]),
  );
  const tasks = drafts.map(({ task, variables: [name] }) =>
    name ? { ...task, input: { name, value: values[name] ?? '' } } : task,
  );
  return { tasks, variables: values };
}

/** `variables` are those that must hash what is skipped: the task's own, and then its consumers'. */
function draft(
  selection: TargetSelection,
  circumstances: Circumstances,
): { task: PlannedTask; variables: string[]; salt?: string | undefined } {
  const { graph, nxJson, configuration, nonce } = circumstances;
  const { project, target, selected, skipped } = selection;
  const { data } = graph.nodes[project]!;
  const { configurations, defaultConfiguration } = data.targets![target]!;
  const task = {
    project,
    target,
    configuration: configuration && configurations?.[configuration] ? configuration : defaultConfiguration,
    selected,
    skipped,
  };
  if (skipped.length === 0) return { task, variables: [] };

  const inputs = ownInputs(nxJson, data, target);
  const variable = variableOf(selection, circumstances);
  if (!variable) {
    const refusal = `Nx would replay a narrowed run as a full one; add "${SELECTION_INPUT}" to the target's inputs`;
    return { task: { ...task, refusal }, variables: [] };
  }
  const consumers = circumstances.consumersOf(selection);
  const refusal = coverageRefusal(selection, consumers, circumstances);
  if (refusal) return { task: { ...task, refusal }, variables: [] };

  const hashesBase = inputs.some(
    (input) => typeof input === 'object' && 'runtime' in input && input.runtime === UNSEEN_COMMAND,
  );
  return {
    task: { ...task, dropsThresholds: circumstances.allowPartialCoverage },
    variables: [...new Set([variable, ...consumers.map((consumer) => variableOf(consumer, circumstances)!)])],
    salt: nonce && (nonce.always || !hashesBase) ? nonce.value : undefined,
  };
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

function coverageRefusal(
  test: TargetSelection,
  consumers: readonly TargetId[],
  circumstances: Circumstances,
): string | undefined {
  const { allowPartialCoverage } = circumstances;
  if (test.enforcesCoverage && !allowPartialCoverage)
    return `the task enforces coverage thresholds; ${OPT_IN}`;
  for (const consumer of consumers) {
    const consumes = `${consumer.project}:${consumer.target} may read the task's outputs`;
    if (!allowPartialCoverage) return `${consumes}; ${OPT_IN}`;
    if (!variableOf(consumer, circumstances))
      return `${consumes}, and is cached; run "nx g nx-impact:init" to add "${SELECTION_INPUT}" to its inputs`;
  }
  return undefined;
}

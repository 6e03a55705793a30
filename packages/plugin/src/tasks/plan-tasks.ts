import { createHash } from 'node:crypto';
import type { NxJsonConfiguration, ProjectGraph } from '@nx/devkit';
import type { TargetSelection } from '@nx-impact/core/model/selection';
import type { TargetId } from '@nx-impact/core/model/test-target';
import type { PlannedTask } from '@nx-impact/runners/narrowing/plan';
import {
  hashedVariable,
  isCached,
  ownInputs,
  projectVariable,
  SELECTION_INPUT,
  UNSEEN_COMMAND,
} from '../wiring';
import { missingInput } from './consumers';

export interface Circumstances {
  readonly graph: ProjectGraph;
  readonly nxJson: NxJsonConfiguration;
  readonly configuration: string | undefined;
  readonly allowPartialCoverage: boolean;
  readonly consumersOf: (test: TargetId) => readonly TargetId[];
  /** Set when the base may not be the user's. It is hashed wherever nothing else would tell the two apart. */
  readonly nonce?: { readonly value: string; readonly always: boolean } | undefined;
}

const OPT_IN = 'set allowPartialCoverage to narrow it';

/** Decides for each target whether it may be narrowed, and with which value of the variable that Nx hashes. */
export function planTasks(targets: readonly TargetSelection[], circumstances: Circumstances): PlannedTask[] {
  const drafts = targets.map((target) => draft(target, circumstances));
  const hashes = new Map<string, ReturnType<typeof createHash>>();
  for (const { task, variable, salt } of drafts) {
    if (!variable) continue;
    const { project, target, configuration, skipped, dropsThresholds } = task;
    const content = JSON.stringify([project, target, configuration, skipped, dropsThresholds, salt]);
    hashes.set(variable, (hashes.get(variable) ?? createHash('sha256')).update(content));
  }
  const values = new Map(Array.from(hashes, ([name, hash]) => [name, hash.digest('hex').slice(0, 32)]));
  return drafts.map(({ task, variable }) =>
    variable ? { ...task, input: { name: variable, value: values.get(variable)! } } : task,
  );
}

function draft(
  selection: TargetSelection,
  circumstances: Circumstances,
): { task: PlannedTask; variable?: string; salt?: string | undefined } {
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
  if (skipped.length === 0) return { task };

  const inputs = ownInputs(nxJson, data, target);
  // A task that is not cached still gets a variable, for the sake of those that consume its outputs.
  const unhashed = () =>
    hashedVariable(data.namedInputs?.[SELECTION_INPUT] ?? nxJson.namedInputs?.[SELECTION_INPUT] ?? []);
  const cached = isCached(nxJson, data, target);
  const variable = cached ? hashedVariable(inputs) : (unhashed() ?? projectVariable(data.root));
  if (!variable) {
    const refusal = `Nx would replay a narrowed run as a full one; add "${SELECTION_INPUT}" to the target's inputs`;
    return { task: { ...task, refusal } };
  }
  const refusal = coverageRefusal(selection, circumstances);
  if (refusal) return { task: { ...task, refusal } };

  const hashesBase = inputs.some(
    (input) => typeof input === 'object' && 'runtime' in input && input.runtime === UNSEEN_COMMAND,
  );
  return {
    task: { ...task, dropsThresholds: circumstances.allowPartialCoverage },
    variable,
    salt: nonce && (nonce.always || !hashesBase) ? nonce.value : undefined,
  };
}

function coverageRefusal(test: TargetSelection, circumstances: Circumstances): string | undefined {
  const { graph, nxJson, allowPartialCoverage, consumersOf } = circumstances;
  if (test.enforcesCoverage && !allowPartialCoverage)
    return `the task enforces coverage thresholds; ${OPT_IN}`;
  for (const consumer of consumersOf(test)) {
    const consumes = `${consumer.project}:${consumer.target} may read the task's outputs`;
    if (!allowPartialCoverage) return `${consumes}; ${OPT_IN}`;
    const input = missingInput(consumer, test, graph, nxJson);
    if (input) return `${consumes}, and is cached; add ${input} to its inputs`;
  }
  return undefined;
}

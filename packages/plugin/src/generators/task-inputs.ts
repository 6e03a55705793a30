// The selection stands first in a list that `init` creates, which marks the list as a copy that may go stale.
import { isDeepStrictEqual } from 'node:util';
import type { TargetId } from '@nx-impact/core/model';
import type { ManualStep } from '@nx-impact/runners/wiring';
import { defaultsKey } from '../copied-inputs/defaults-key';
import type { StaleCopy } from '../copied-inputs/stale';
import type { Atom } from '../tasks/atoms';
import { hasSelectionInput, IMPLIED_INPUTS, SELECTION_INPUT, type Inputs } from '../wiring';
import { readAt, type Place } from './json-file';
import {
  append,
  create,
  createOwn,
  defaultLists,
  governedBy,
  type ListContext,
  ownList,
} from './target-lists';

/** Puts the selection among the effective inputs of each target, in as few places as is safe. */
export function addTaskInputs(context: ListContext, targets: readonly TargetId[]): ManualStep[] {
  const { tree, nxJson, projects } = context;
  const shared = new Map<string, boolean>();

  return targets.flatMap(({ project: name, target }) => {
    const project = projects[name];
    if (!project || hasSelectionInput(nxJson, project, target)) return [];
    const own = ownList(tree, project, target, 'inputs');
    if (own) return (append(tree, own, SELECTION_INPUT), []);

    const key = defaultsKey(nxJson, project, target);
    if (!shared.has(key)) shared.set(key, addToDefaults(context, key, targets));
    if (shared.get(key)) return [];

    const current = project.targets?.[target]?.inputs;
    const kept = current && context.hasSpread ? ['...'] : (current ?? IMPLIED_INPUTS);
    return createOwn(tree, project, target, 'inputs', [SELECTION_INPUT, ...kept]);
  });
}

/** The tasks that Nx makes for each spec file come and go with the files, so a glob in `targetDefaults` serves them. */
export function addAtomInputs(context: ListContext, atoms: readonly Atom[]): void {
  const { nxJson, projects } = context;
  const keys = atoms.flatMap(({ project: name, target, parent }) => {
    const project = projects[name];
    if (!project || hasSelectionInput(nxJson, project, target)) return [];
    const key = defaultsKey(nxJson, project, target);
    return key === target ? `${parent}--**/*` : key;
  });
  for (const key of new Set(keys)) {
    // A key that is still to be created has to govern its targets already.
    const targetDefaults = { [key]: undefined as never, ...nxJson.targetDefaults };
    addToDefaults({ ...context, nxJson: { ...nxJson, targetDefaults } }, key, atoms);
  }
}

/** Brings the lists that an earlier run copied up to date. Entries are only added, since the user may have added some too. */
export function renewCopies(context: ListContext, stale: readonly StaleCopy[]): ManualStep[] {
  const { tree, nxJson, projects } = context;

  return stale.flatMap(({ project: name, target, field, renewed, missing }) => {
    const project = projects[name];
    if (!project) return [];
    const lacksTheSame = (other: TargetId) =>
      stale.some(
        (copy) =>
          copy.project === other.project &&
          copy.target === other.target &&
          copy.field === field &&
          isDeepStrictEqual(copy.missing, missing),
      );
    const key = defaultsKey(nxJson, project, target);
    const shared: Place = { file: 'nx.json', path: ['targetDefaults', key, field] };
    const isCommon =
      missing.length > 0 &&
      readAt(tree, shared) !== undefined &&
      governedBy(context, key, field).every(lacksTheSame);
    const list = ownList(tree, project, target, field) ?? (isCommon ? shared : undefined);
    if (!list) return createOwn(tree, project, target, field, renewed);
    for (const entry of missing) append(tree, list, entry);
    return [];
  });
}

/** Returns whether one entry of `targetDefaults` could serve all the targets that it governs. */
function addToDefaults(context: ListContext, key: string, tests: readonly TargetId[]): boolean {
  const { tree, hasSpread } = context;
  const lists = defaultLists(context, key, 'inputs', tests);
  if (!lists) return false;
  if (!readAt(tree, lists.general)) {
    const [first, ...others] = governedBy(context, key, 'inputs').map(({ data, target }) =>
      restated(data.targets?.[target]?.inputs, hasSpread),
    );
    if (!first || others.some((other) => !isDeepStrictEqual(other, first))) return false;
    create(tree, lists.general, [SELECTION_INPUT, ...first]);
  }
  for (const list of lists.existing) append(tree, list, SELECTION_INPUT);
  return true;
}

/**
 * A list for `targetDefaults` that keeps a target's inputs. A bare `...` is not enough: a later target of the same
 * name with no inferred inputs would lose the implied ones, and be replayed from the cache whatever changed.
 */
function restated(inputs: Inputs = IMPLIED_INPUTS, hasSpread: boolean): Inputs {
  const sources = inputs.filter(
    (input) => typeof input === 'string' && /^\^?(default|production)$/.test(input),
  );
  return hasSpread && sources.length > 0 ? ['...', ...sources] : inputs;
}

import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { NxJsonConfiguration, ProjectConfiguration, Tree } from '@nx/devkit';
import { addElement, addProperty } from '@nx-impact/core/editing';
import type { TargetId } from '@nx-impact/core/model';
import { isNamedLikeTests } from '@nx-impact/runners/targets';
import type { ManualStep } from '@nx-impact/runners/wiring';
import { defaultsKey } from '../copied-inputs/defaults-key';
import type { StaleCopy } from '../copied-inputs/stale';
import type { Atom } from '../tasks/atoms';
import { hasSelectionInput, IMPLIED_INPUTS, SELECTION_INPUT, type Inputs } from '../wiring';
import { editAt, inside, readAt, type Place } from './json-file';

export interface InputContext {
  readonly tree: Tree;
  readonly nxJson: NxJsonConfiguration;
  /** From the project graph, so plugins and `targetDefaults` have been applied. */
  readonly projects: Readonly<Record<string, ProjectConfiguration>>;
  /** Whether Nx reads `...` as the inputs that a list would otherwise replace. */
  readonly hasSpread: boolean;
}

/** Puts the selection among the effective inputs of each target, in as few places as is safe. */
export function addTaskInputs(context: InputContext, targets: readonly TargetId[]): ManualStep[] {
  const { tree, nxJson, projects } = context;
  const lacking = targets.filter(
    ({ project, target }) => !hasSelectionInput(nxJson, projects[project]!, target),
  );
  const shared = new Map<string, boolean>();

  return lacking.flatMap(({ project: name, target }) => {
    const project = projects[name]!;
    const own = ownInputs(tree, project, target);
    if (own) return (append(tree, own), []);

    const key = defaultsKey(nxJson, project, target);
    if (!shared.has(key)) shared.set(key, addToDefaults(context, key, targets));
    if (shared.get(key)) return [];

    const current = project.targets![target]!.inputs;
    const inputs = [
      SELECTION_INPUT,
      ...(current && context.hasSpread ? ['...'] : (current ?? IMPLIED_INPUTS)),
    ];
    return createOwn(tree, project, target, inputs);
  });
}

/** The tasks that Nx makes for each spec file come and go with the files, so a glob in `targetDefaults` serves them. */
export function addAtomInputs(context: InputContext, atoms: readonly Atom[]): void {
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
export function renewCopies(context: InputContext, stale: readonly StaleCopy[]): ManualStep[] {
  const { tree, nxJson, projects } = context;
  const missingOf = (project: string, target: string) =>
    stale.find((copy) => copy.project === project && copy.target === target)?.missing;

  return stale.flatMap(({ project: name, target, original, missing }) => {
    const project = projects[name];
    if (!project) return [];
    const key = defaultsKey(nxJson, project, target);
    const shared: Place = { file: 'nx.json', path: ['targetDefaults', key, 'inputs'] };
    const isCommon =
      missing.length > 0 &&
      readAt(tree, shared) !== undefined &&
      governedBy(context, key).every((other) =>
        isDeepStrictEqual(missingOf(other.project, other.target), missing),
      );
    const list = ownInputs(tree, project, target) ?? (isCommon ? shared : undefined);
    if (!list) return createOwn(tree, project, target, [SELECTION_INPUT, ...original]);
    for (const input of missing) append(tree, list, input);
    return [];
  });
}

function createOwn(tree: Tree, project: ProjectConfiguration, target: string, inputs: Inputs): ManualStep[] {
  const place = ownPlaces(project, target).find(({ file }) => tree.exists(file));
  if (place) return (create(tree, place, inputs), []);
  const reason = `it has no project.json to hold the inputs of "${target}"`;
  return [{ path: project.root, reason, lines: [JSON.stringify({ targets: { [target]: { inputs } } })] }];
}

/** The targets that take their inputs from a key of `targetDefaults`. */
function governedBy(
  { tree, nxJson, projects }: InputContext,
  key: string,
): (TargetId & { inputs?: Inputs | undefined })[] {
  return Object.entries(projects).flatMap(([name, project]) =>
    Object.entries(project.targets ?? {})
      .filter(([target]) => defaultsKey(nxJson, project, target) === key && !ownInputs(tree, project, target))
      .map(([target, { inputs }]) => ({ project: name, target, inputs })),
  );
}

/** Returns whether one entry of `targetDefaults` could serve all the targets that it governs. */
function addToDefaults(context: InputContext, key: string, testTargets: readonly TargetId[]): boolean {
  const { tree, nxJson, hasSpread } = context;
  const governed = governedBy(context, key);
  // A key such as `nx:run-commands` governs builds too, which would then miss the cache.
  const testNames = new Set(testTargets.map(({ target }) => target));
  if (governed.some(({ target }) => !testNames.has(target) && !isNamedLikeTests(target))) return false;

  const place: Place = { file: 'nx.json', path: ['targetDefaults', key] };
  // Nx 23 allows a list of entries, with filters. Defaults may also be inherited through `extends`.
  const value = readAt<object>(tree, place);
  if (!value && nxJson.targetDefaults?.[key]) return false;
  const entries = Array.isArray(value) ? value.map((_, index) => inside(place, index)) : [place];
  const general = entries.find((entry) => !readAt(tree, inside(entry, 'filter')));
  if (!general) return false;

  const lists = entries.map((entry) => inside(entry, 'inputs')).filter((list) => readAt(tree, list));
  if (!readAt(tree, inside(general, 'inputs'))) {
    const [first, ...others] = governed.map(({ inputs }) => restated(inputs, hasSpread));
    if (!first || others.some((other) => !isDeepStrictEqual(other, first))) return false;
    create(tree, inside(general, 'inputs'), [SELECTION_INPUT, ...first]);
  }
  for (const list of lists) append(tree, list);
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

/** Where a project can set a target's inputs, with the place that wins first. */
function ownPlaces({ root }: ProjectConfiguration, target: string): Place[] {
  return [
    { file: posix.join(root, 'project.json'), path: ['targets', target, 'inputs'] },
    { file: posix.join(root, 'package.json'), path: ['nx', 'targets', target, 'inputs'] },
  ];
}

function ownInputs(tree: Tree, project: ProjectConfiguration, target: string): Place | undefined {
  return ownPlaces(project, target).find((place) => readAt(tree, place));
}

function append(tree: Tree, list: Place, input: Inputs[number] = SELECTION_INPUT): void {
  const isListed = readAt<Inputs>(tree, list)?.some((listed) => isDeepStrictEqual(listed, input));
  if (!isListed) editAt(tree, list, (text, path) => addElement(text, path, input));
}

/** The selection stands first in a list that `init` creates, which marks the list as a copy that may go stale. */
function create(tree: Tree, list: Place, inputs: Inputs): void {
  editAt(tree, list, (text, path) => addProperty(text, path, inputs));
}

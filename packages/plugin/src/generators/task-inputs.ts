import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { NxJsonConfiguration, ProjectConfiguration, Tree } from '@nx/devkit';
import picomatch from 'picomatch';
import { addElement, addProperty } from '@nx-impact/core/editing/json';
import type { TargetId } from '@nx-impact/core/model/test-target';
import { isNamedLikeTests } from '@nx-impact/runners/other-tests';
import type { ManualStep } from '@nx-impact/runners/wiring/edit-configs';
import { hasSelectionInput, SELECTION_INPUT, type Inputs } from '../wiring';
import { editAt, inside, readAt, type Place } from './json-file';

export interface InputContext {
  readonly tree: Tree;
  readonly nxJson: NxJsonConfiguration;
  /** From the project graph, so plugins and `targetDefaults` have been applied. */
  readonly projects: Readonly<Record<string, ProjectConfiguration>>;
  /** Whether Nx reads `...` as the inputs that a list would otherwise replace. */
  readonly hasSpread: boolean;
}

const IMPLIED_INPUTS: Inputs = ['default', '^default'];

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
    const place = ownPlaces(project, target).find(({ file }) => tree.exists(file));
    if (place) return (create(tree, place, inputs), []);
    const reason = `it has no project.json to hold the inputs of "${target}"`;
    return [{ path: project.root, reason, lines: [JSON.stringify({ targets: { [target]: { inputs } } })] }];
  });
}

/** Returns whether one entry of `targetDefaults` could serve all the targets that it governs. */
function addToDefaults(context: InputContext, key: string, testTargets: readonly TargetId[]): boolean {
  const { tree, nxJson, projects, hasSpread } = context;
  const governed = Object.values(projects).flatMap((project) =>
    Object.entries(project.targets ?? {}).filter(
      ([name]) => defaultsKey(nxJson, project, name) === key && !ownInputs(tree, project, name),
    ),
  );
  // A key such as `nx:run-commands` governs builds too, which would then miss the cache.
  const testNames = new Set(testTargets.map(({ target }) => target));
  if (governed.some(([name]) => !testNames.has(name) && !isNamedLikeTests(name))) return false;

  const place: Place = { file: 'nx.json', path: ['targetDefaults', key] };
  // Nx 23 allows a list of entries, with filters. Defaults may also be inherited through `extends`.
  const value = readAt<object>(tree, place);
  if (!value && nxJson.targetDefaults?.[key]) return false;
  const entries = Array.isArray(value) ? value.map((_, index) => inside(place, index)) : [place];
  const general = entries.find((entry) => !readAt(tree, inside(entry, 'filter')));
  if (!general) return false;

  const lists = entries.map((entry) => inside(entry, 'inputs')).filter((list) => readAt(tree, list));
  if (!readAt(tree, inside(general, 'inputs'))) {
    const [first, ...others] = governed.map(([, { inputs }]) => restated(inputs, hasSpread));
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

/** The one key of `targetDefaults` that Nx applies to a target, or the key to create. */
function defaultsKey(nxJson: NxJsonConfiguration, project: ProjectConfiguration, target: string): string {
  const keys = Object.keys(nxJson.targetDefaults ?? {});
  const { executor } = project.targets![target]!;
  const globs = keys.filter((key) => picomatch.isMatch(target, key)).sort((a, b) => b.length - a.length);
  return [executor, target].find((key) => key !== undefined && keys.includes(key)) ?? globs[0] ?? target;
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

function append(tree: Tree, list: Place): void {
  if (!readAt<Inputs>(tree, list)!.includes(SELECTION_INPUT))
    editAt(tree, list, (text, path) => addElement(text, path, SELECTION_INPUT));
}

/** The selection stands first in a list that `init` creates, which tells `remove` to take out all of it. */
function create(tree: Tree, list: Place, inputs: Inputs): void {
  editAt(tree, list, (text, path) => addProperty(text, path, inputs));
}

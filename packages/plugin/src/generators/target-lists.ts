// Where a target's list of inputs or of outputs is set: in its project, in `targetDefaults`, or nowhere.
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { NxJsonConfiguration, ProjectConfiguration, Tree } from '@nx/devkit';
import { addElement, addProperty } from '@nx-impact/core/editing';
import type { TargetId } from '@nx-impact/core/model';
import { isNamedLikeTests } from '@nx-impact/runners/targets';
import type { ManualStep } from '@nx-impact/runners/wiring';
import { defaultsKey } from '../copied-inputs/defaults-key';
import { editAt, inside, readAt, type Place } from './json-file';

export type Field = 'inputs' | 'outputs';

export interface ListContext {
  readonly tree: Tree;
  readonly nxJson: NxJsonConfiguration;
  /** From the project graph, so plugins and `targetDefaults` have been applied. */
  readonly projects: Readonly<Record<string, ProjectConfiguration>>;
  /** Whether Nx reads `...` as the entries that a list would otherwise replace. */
  readonly hasSpread: boolean;
}

export interface Governed extends TargetId {
  readonly data: ProjectConfiguration;
}

/** The lists under one key of `targetDefaults`. */
export interface DefaultLists {
  /** The one for targets that no filter picks, which may not exist yet. */
  readonly general: Place;
  readonly existing: readonly Place[];
}

/** The list that the project itself has for a target. */
export function ownList(
  tree: Tree,
  project: ProjectConfiguration,
  target: string,
  field: Field,
): Place | undefined {
  return ownPlaces(project, target, field).find((place) => readAt(tree, place));
}

export function createOwn(
  tree: Tree,
  project: ProjectConfiguration,
  target: string,
  field: Field,
  entries: readonly unknown[],
): ManualStep[] {
  const place = ownPlaces(project, target, field).find(({ file }) => tree.exists(file));
  if (place) return (create(tree, place, entries), []);
  const reason = `it has no project.json to hold the ${field} of "${target}"`;
  const lines = [JSON.stringify({ targets: { [target]: { [field]: entries } } })];
  return [{ path: project.root, reason, lines }];
}

/** The targets that take a list from a key of `targetDefaults`. */
export function governedBy({ tree, nxJson, projects }: ListContext, key: string, field: Field): Governed[] {
  return Object.entries(projects).flatMap(([project, data]) =>
    Object.keys(data.targets ?? {})
      .filter((target) => defaultsKey(nxJson, data, target) === key && !ownList(tree, data, target, field))
      .map((target) => ({ project, target, data })),
  );
}

/** Undefined where the key cannot be edited for the sake of these tests. */
export function defaultLists(
  context: ListContext,
  key: string,
  field: Field,
  tests: readonly TargetId[],
): DefaultLists | undefined {
  const { tree, nxJson } = context;
  // A key such as `nx:run-commands` governs builds too, which would then miss the cache.
  const testNames = new Set(tests.map(({ target }) => target));
  const isOther = ({ target }: TargetId) => !testNames.has(target) && !isNamedLikeTests(target);
  if (governedBy(context, key, field).some(isOther)) return undefined;

  const place: Place = { file: 'nx.json', path: ['targetDefaults', key] };
  // Nx 23 allows a list of entries, with filters. Defaults may also be inherited through `extends`.
  const value = readAt<object>(tree, place);
  if (!value && nxJson.targetDefaults?.[key]) return undefined;
  const entries = Array.isArray(value) ? value.map((_, index) => inside(place, index)) : [place];
  const general = entries.find((entry) => !readAt(tree, inside(entry, 'filter')));
  const existing = entries.map((entry) => inside(entry, field)).filter((list) => readAt(tree, list));
  return general && { general: inside(general, field), existing };
}

export function append(tree: Tree, list: Place, entry: unknown): void {
  const isListed = readAt<unknown[]>(tree, list)?.some((listed) => isDeepStrictEqual(listed, entry));
  if (!isListed) editAt(tree, list, (text, path) => addElement(text, path, entry));
}

export function create(tree: Tree, list: Place, entries: readonly unknown[]): void {
  editAt(tree, list, (text, path) => addProperty(text, path, entries));
}

/** The place that wins comes first. */
function ownPlaces({ root }: ProjectConfiguration, target: string, field: Field): Place[] {
  return [
    { file: posix.join(root, 'project.json'), path: ['targets', target, field] },
    { file: posix.join(root, 'package.json'), path: ['nx', 'targets', target, field] },
  ];
}

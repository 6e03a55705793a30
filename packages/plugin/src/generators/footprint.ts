// The edited files alone do not show whether a list of inputs is still as `init` wrote it, or whether a list or object
// that it filled was there before. So it notes both in nx.json, where `remove` finds them.
import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Tree } from '@nx/devkit';
import { addElement, type JsonPath, valueAt } from '@nx-impact/core/editing';
import { digestOf } from '@nx-impact/core/model';
import { isTraceOutput } from '../trace-outputs';
import { SELECTION_INPUT } from '../wiring';
import { editAt, inside, parentOf, readAt, type Place } from './json-file';

/** It has a key of its own, since an entry in `pluginsConfig` would hide those that nx.json inherits. */
export const FOOTPRINT: Place = { file: 'nx.json', path: ['nxImpactInit'] };
/** Where nx.json inherits one of these through `extends`, `init` restates it. */
export const RESTATED: readonly Place[] = ['plugins', 'namedInputs'].map((key) => ({
  file: 'nx.json',
  path: [key],
}));

export interface Footprint {
  /** Whether `init` created a list or object with exactly these entries. */
  created(value: unknown): boolean;
  /** Whether the user had an empty list or object there. */
  wasEmpty(place: Place): boolean;
  /** Those places by file, each with its keys joined by dots. */
  readonly emptyBefore: Readonly<Record<string, readonly string[]>>;
}

export function readFootprint(tree: Tree): Footprint {
  const [created, empty] = [entriesOf(tree, 'created'), entriesOf(tree, 'emptyBefore')];
  const emptyBefore: Record<string, string[]> = {};
  for (const name of empty) {
    const [, file, keys] = /^(.*?\.json)#(.*)$/s.exec(String(name)) ?? [];
    if (file && keys) (emptyBefore[file] ??= []).push(keys);
  }
  return {
    emptyBefore,
    created: (value) => value !== undefined && created.includes(shortDigestOf(value)),
    wasEmpty: (place) => empty.includes(nameOf(place)),
  };
}

/** Compares the tree's changes with the files on disk, and notes what `remove` could not tell later. */
export function noteFootprint(tree: Tree): void {
  const earlier = readFootprint(tree);
  const note = (key: string, entry: string) => {
    if (!entriesOf(tree, key).includes(entry))
      editAt(tree, inside(FOOTPRINT, key), (text, path) => addElement(text, path, entry));
  };
  const files = tree
    .listChanges()
    .map(({ path }) => path)
    .filter(isNxConfig);
  const lists = files
    .flatMap((file) => [...mentionsIn(tree, file), ...traceOutputsIn(tree, file)])
    .map(parentOf);
  const copies = RESTATED.filter((place) => Object.keys(readAt<object>(tree, place) ?? {}).length > 1);
  for (const place of [...lists, ...copies]) {
    const before = readBefore(tree, place);
    // A list that a later `init` renews is still its own.
    if (before === undefined || earlier.created(before)) note('created', shortDigestOf(readAt(tree, place)));
  }
  for (const file of files) {
    const emptyBefore = pathsTo(readBefore(tree, { file, path: [] }), isEmpty).map((path) => ({
      file,
      path,
    }));
    for (const place of emptyBefore.filter(({ path }) => path.length > 0))
      if (!isEmpty(readAt(tree, place))) note('emptyBefore', nameOf(place));
  }
}

export function isNxConfig(file: string): boolean {
  return /^(nx|project|package)\.json$/.test(posix.basename(file));
}

/** The entries of lists that name the selection's input, in the order of the file. */
export function mentionsIn(tree: Tree, file: string): Place[] {
  const paths = pathsTo(readAt(tree, { file, path: [] }), (value) => value === SELECTION_INPUT);
  const entries = paths.map((path) => (path.at(-1) === 'input' ? path.slice(0, -1) : path));
  return entries.filter((path) => typeof path.at(-1) === 'number').map((path) => ({ file, path }));
}

export function traceOutputsIn(tree: Tree, file: string): Place[] {
  const paths = pathsTo(readAt(tree, { file, path: [] }), isTraceOutput);
  return paths.filter((path) => path.at(-2) === 'outputs').map((path) => ({ file, path }));
}

export function isEmpty(value: unknown): boolean {
  return typeof value === 'object' && value !== null && Object.keys(value).length === 0;
}

function pathsTo(value: unknown, isWanted: (value: unknown) => boolean, path: JsonPath = []): JsonPath[] {
  if (isWanted(value)) return [path];
  if (typeof value !== 'object' || value === null) return [];
  const children = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
  return children.flatMap(([key, child]) => pathsTo(child, isWanted, [...path, key]));
}

function readBefore(tree: Tree, { file, path }: Place): unknown {
  const onDisk = join(tree.root, file);
  return existsSync(onDisk) ? valueAt(readFileSync(onDisk, 'utf8'), path) : undefined;
}

function entriesOf(tree: Tree, key: string): readonly unknown[] {
  const entries = readAt(tree, inside(FOOTPRINT, key));
  return Array.isArray(entries) ? entries : [];
}

function shortDigestOf(value: unknown): string {
  return digestOf(value).slice(0, 10);
}

function nameOf({ file, path }: Place): string {
  return `${file}#${path.join('.')}`;
}

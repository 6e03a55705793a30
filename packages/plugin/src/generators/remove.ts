import { posix } from 'node:path';
import type { PluginConfiguration, Tree } from '@nx/devkit';
import picomatch from 'picomatch';
import { removeValue, type JsonPath } from '@nx-impact/core/editing/json';
import { openSnapshot } from '@nx-impact/core/snapshot/open';
import { SELECTION_INPUT } from '../wiring';
import { editAt, inside, readAt, type Place } from './json-file';
import { keepFormatting } from './keep-formatting';
import { isOwnEntry } from './plugin-entry';
import { reportManualSteps } from './report';
import { editRunnerConfigs } from './runner-configs';

const NX_JSON: Place = { file: 'nx.json', path: [] };

/** Takes out all that `init` added. It needs no project graph, so it works in a broken workspace too. */
export default async function remove(tree: Tree): Promise<() => void> {
  const { manual } = editRunnerConfigs(tree, { kind: 'unwire' });
  const { files } = await openSnapshot(tree.root);
  for (const file of files.keys()) {
    const isConfig = /^(nx|project|package)\.json$/.test(posix.basename(file));
    if (isConfig && tree.read(file)?.includes(SELECTION_INPUT)) removeInputs(tree, file);
  }
  const entry = readAt<PluginConfiguration[]>(tree, inside(NX_JSON, 'plugins'))?.findIndex(isOwnEntry) ?? -1;
  if (entry >= 0) takeOut(tree, inside(NX_JSON, 'plugins', entry));
  takeOut(tree, inside(NX_JSON, 'namedInputs', SELECTION_INPUT));
  await keepFormatting(tree);

  return () => {
    reportManualSteps(manual, 'Take it out by hand.');
    console.log(
      '\nIf you have the pre-push check, run "nx-impact hook uninstall". Take any nx-impact command out of your CI.\n' +
        'Then uninstall the package nx-impact, and delete the folder .nx/impact.',
    );
  };
}

function removeInputs(tree: Tree, file: string): void {
  // Backwards, so that a removal leaves the positions of the remaining ones alone.
  for (const path of mentionsIn(readAt(tree, { file, path: [] }), []).reverse()) {
    const list = { file, path: path.slice(0, -1) };
    const createdByInit = path.at(-2) === 'inputs' && path.at(-1) === 0;
    if (createdByInit) console.log(`Removing from ${file} the inputs ${JSON.stringify(readAt(tree, list))}`);
    takeOut(tree, createdByInit ? list : { file, path });
  }
}

function mentionsIn(value: unknown, path: JsonPath): JsonPath[] {
  if (value === SELECTION_INPUT) return [path];
  if (typeof value !== 'object' || value === null) return [];
  const children = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
  return children.flatMap(([key, child]) => mentionsIn(child, [...path, key]));
}

/** Removes a value, and the containers that this leaves empty. */
function takeOut(tree: Tree, place: Place): void {
  if (readAt(tree, place) === undefined) return;
  editAt(tree, place, removeValue);
  const parent = { ...place, path: place.path.slice(0, -1) };
  const isEmpty = parent.path.length > 0 && Object.keys(readAt<object>(tree, parent)!).length === 0;
  if (isEmpty && !declaresSomething(tree, parent)) takeOut(tree, parent);
}

/** `"nx": {}` makes the root a project, and `"test": {}` declares a target that `targetDefaults` fills in. */
function declaresSomething(tree: Tree, { file, path }: Place): boolean {
  if (file === 'package.json' && path.length === 1) return true;
  const defaults = Object.entries(readAt<object>(tree, inside(NX_JSON, 'targetDefaults')) ?? {});
  const fills = ([key, value]: [string, unknown]) =>
    picomatch.isMatch(String(path.at(-1)), key) && /"(executor|command)":/.test(JSON.stringify(value));
  return path.at(-2) === 'targets' && defaults.some(fills);
}

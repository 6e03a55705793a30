import type { PluginConfiguration, Tree } from '@nx/devkit';
import { holdsComment, removeValue } from '@nx-impact/core/editing';
import { anyGlob } from '@nx-impact/core/globs';
import { openSnapshot } from '@nx-impact/core/snapshot';
import { SELECTION_INPUT, SHARED_SELECTION_INPUT, type Inputs } from '../wiring';
import {
  FOOTPRINT,
  isEmpty,
  isNxConfig,
  mentionsIn,
  readFootprint,
  RESTATED,
  traceOutputsIn,
  type Footprint,
} from './footprint';
import { editAt, inside, parentOf, readAt, type Place } from './json-file';
import { keepFormatting } from './keep-formatting';
import { isOwnEntry } from './plugin-entry';
import { reportManualSteps } from './report';
import { editRunnerConfigs } from './runner-configs';

const NX_JSON: Place = { file: 'nx.json', path: [] };
const NAMED_INPUT = inside(NX_JSON, 'namedInputs', SELECTION_INPUT);

/** Takes out all that `init` added. It needs no project graph, so it works in a broken workspace too. */
export default async function remove(tree: Tree): Promise<() => void> {
  const footprint = readFootprint(tree);
  const { manual } = editRunnerConfigs(tree, { kind: 'unwire', emptyBefore: footprint.emptyBefore });
  const copies = RESTATED.filter((place) => isUntouched(tree, place, footprint));
  for (const place of [FOOTPRINT, ...copies]) takeOut(tree, place, footprint);
  const entry = readAt<PluginConfiguration[]>(tree, inside(NX_JSON, 'plugins'))?.findIndex(isOwnEntry) ?? -1;
  if (entry >= 0) takeOut(tree, inside(NX_JSON, 'plugins', entry), footprint);

  const files = [...(await openSnapshot(tree.root)).files.keys()].filter(isNxConfig);
  for (const file of files) removeMentions(tree, traceOutputsIn(tree, file), footprint);
  if (removeNamedInput(tree, footprint)) {
    for (const file of files) removeMentions(tree, mentionsIn(tree, file), footprint);
  } else {
    console.log(
      `The named input "${SELECTION_INPUT}" stays, with its uses, because it holds entries of yours.`,
    );
  }
  await keepFormatting(tree);

  return () => {
    reportManualSteps(manual, 'Take it out by hand.');
    console.log(
      '\nIf you have the pre-push check, run "nx-impact hook uninstall". Take any nx-impact command out of your CI.\n' +
        'Then uninstall the package nx-impact, and delete the folder .nx/impact.',
    );
  };
}

/** Returns false if the user has added inputs to it, which the targets that use it must go on hashing. */
function removeNamedInput(tree: Tree, footprint: Footprint): boolean {
  const own = SHARED_SELECTION_INPUT.map((input) => JSON.stringify(input));
  const inputs = readAt<Inputs>(tree, NAMED_INPUT) ?? [];
  const positions = [...inputs.keys()].filter((at) => own.includes(JSON.stringify(inputs[at])));
  if (positions.length === inputs.length) {
    takeOut(tree, NAMED_INPUT, footprint);
    return true;
  }
  for (const at of positions.reverse()) editAt(tree, inside(NAMED_INPUT, at), removeValue);
  return false;
}

function removeMentions(tree: Tree, mentions: readonly Place[], footprint: Footprint): void {
  // Backwards, so that a removal leaves the positions of the remaining ones alone.
  for (const mention of mentions.toReversed()) {
    const list = parentOf(mention);
    if (isUntouched(tree, list, footprint)) {
      takeOut(tree, list, footprint);
      continue;
    }
    // The copied entries stay beside the user's, which alone would replace those that the target needs.
    editAt(tree, mention, removeValue);
    if (mention.path.at(-1) === 0 && !isEmpty(readAt(tree, list)))
      console.log(
        `In ${list.file}, ${list.path.join('.')} stays, as it may hold something of yours. If not, delete it.`,
      );
  }
}

/** Removes a value, and the containers that `init` created for it. */
function takeOut(tree: Tree, place: Place, footprint: Footprint): void {
  if (readAt(tree, place) === undefined) return;
  editAt(tree, place, removeValue);
  const parent = parentOf(place);
  if (parent.path.length === 0 || !isEmpty(readAt(tree, parent))) return;
  const isUsers = footprint.wasEmpty(parent) || hasComment(tree, parent) || declaresSomething(tree, parent);
  if (!isUsers) takeOut(tree, parent, footprint);
}

function isUntouched(tree: Tree, place: Place, footprint: Footprint): boolean {
  return footprint.created(readAt(tree, place)) && !hasComment(tree, place);
}

function hasComment(tree: Tree, { file, path }: Place): boolean {
  return holdsComment(tree.read(file, 'utf8') ?? '', path);
}

/** `"nx": {}` makes the root a project, and `"test": {}` declares a target that `targetDefaults` fills in. */
function declaresSomething(tree: Tree, { file, path }: Place): boolean {
  if (file === 'package.json' && path.length === 1) return true;
  const defaults = Object.entries(readAt<object>(tree, inside(NX_JSON, 'targetDefaults')) ?? {});
  const fills = ([key, value]: [string, unknown]) =>
    anyGlob([key])(String(path.at(-1))) && /"(executor|command)":/.test(JSON.stringify(value));
  return path.at(-2) === 'targets' && defaults.some(fills);
}

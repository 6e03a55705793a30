import { createProjectGraphAsync, type NxJsonConfiguration, readNxJson, type Tree } from '@nx/devkit';
import { addElement, addProperty } from '@nx-impact/core/editing';
import { messageOf, type TargetId } from '@nx-impact/core/model';
import type { ManualStep } from '@nx-impact/runners/wiring';
import { askChild } from '../ask-child';
import { findStaleCopies } from '../copied-inputs/find';
import { findingsOf, mendingLines } from '../tasks/advice';
import { type Atom, playwrightAtoms } from '../tasks/atoms';
import { includes } from '../tasks/task-id';
import { SELECTION_INPUT, SHARED_SELECTION_INPUT } from '../wiring';
import { toWorkspace } from '../workspace/convert';
import { PLUGIN_NAME } from '../workspace/options';
import { noteFootprint } from './footprint';
import { editAt, readAt } from './json-file';
import { keepFormatting } from './keep-formatting';
import { isOwnEntry } from './plugin-entry';
import { reportManualSteps } from './report';
import { editRunnerConfigs } from './runner-configs';
import { addAtomInputs, addTaskInputs, renewCopies } from './task-inputs';
import { addTraceOutputs } from './task-outputs';

/** More would bury what else `init` has to say. */
const MAX_ADVICE_LENGTH = 1000;
const FINDINGS_IF_LONG = 3;

/** Wires the plugin into `nx.json`, the test targets and their runners. A second run adds only what is new. */
export default async function init(tree: Tree): Promise<() => Promise<void>> {
  const { targets, steps, remarks } = await wire(tree);
  return async () => {
    reportManualSteps(steps, 'Add this by hand:');
    for (const remark of remarks) console.log(`\n${remark}`);
    await reportOverlooked(tree.root);
    const names = [...new Set(targets.map(({ target }) => target))].sort().join(', ');
    console.log(
      targets.length === 0
        ? '\nnx-impact found no test target that it can hook into. Run "nx g nx-impact:init" once there is one.'
        : `\nnx-impact is wired into ${targets.length} test ${targets.length === 1 ? 'target' : 'targets'} (${names}).\n` +
            'Commit these changes: until they are in the base, "nx affected" runs every test.\n' +
            'Then "nx-impact record" records what each test does, and "nx-impact doctor" shows which targets are narrowed.',
    );
  };
}

/** Makes the edits, and returns the targets that are wired and the steps that are left to the user. */
export async function wire(
  tree: Tree,
): Promise<{ targets: TargetId[]; steps: ManualStep[]; remarks: readonly string[] }> {
  const graph = await createProjectGraphAsync();
  const nxJson = readNxJson(tree) ?? {};
  const { projects, options } = toWorkspace(graph, nxJson, tree.root);

  const { targets, manual, remarks = [] } = editRunnerConfigs(tree, { kind: 'wire', projects });
  register(tree, nxJson);
  const context = {
    tree,
    nxJson,
    projects: Object.fromEntries(Object.values(graph.nodes).map(({ name, data }) => [name, data])),
    hasSpread: parseInt(require('nx/package.json').version) >= 23,
  };
  const steps = [
    ...manual,
    ...renewCopies(context, await findStaleCopies(targets, { graph, nxJson }, tree.root)),
    ...addTaskInputs(context, targets),
    ...(options.record ? addTraceOutputs(context, targets) : []),
  ];
  const isWired = ({ project, source }: Atom) => includes(targets, { project, target: source });
  addAtomInputs(context, playwrightAtoms(projects).filter(isWired));
  noteFootprint(tree);
  await keepFormatting(tree);
  return { targets, steps, remarks };
}

/** Offers the lines that would otherwise first be named by a failing `nx affected`. The files are written by now. */
async function reportOverlooked(root: string): Promise<void> {
  try {
    const advice = await askChild('overlooked', { root }, process.env);
    const heading =
      'Nx does not know what these tests depend on, so "nx affected" would fail after such a change:';
    if (advice.length === 0) return;
    const lines = mendingLines(advice);
    const isShort = lines.join('').length <= MAX_ADVICE_LENGTH;
    const remedy = isShort ? lines : ['"nx-impact doctor" prints the lines to add.'];
    console.warn(
      ['', heading, '', ...findingsOf(advice, isShort ? undefined : FINDINGS_IF_LONG), '', ...remedy].join(
        '\n',
      ),
    );
  } catch (error) {
    console.warn(`nx-impact could not look for tests that Nx overlooks. ${messageOf(error)}`);
  }
}

/** A key that `nx.json` inherits through `extends` is replaced, not merged, so it is restated. */
function register(tree: Tree, nxJson: NxJsonConfiguration): void {
  const { plugins = [], namedInputs = {} } = nxJson;
  const add = (key: string, whole: unknown, part: Parameters<typeof editAt>[2]) => {
    const place = { file: 'nx.json', path: [key] };
    editAt(tree, place, readAt(tree, place) ? part : (text, path) => addProperty(text, path, whole));
  };
  if (!plugins.some(isOwnEntry))
    add('plugins', [...plugins, PLUGIN_NAME], (text, path) => addElement(text, path, PLUGIN_NAME));
  if (!namedInputs[SELECTION_INPUT]) {
    add('namedInputs', { ...namedInputs, [SELECTION_INPUT]: SHARED_SELECTION_INPUT }, (text, path) =>
      addProperty(text, [...path, SELECTION_INPUT], SHARED_SELECTION_INPUT),
    );
  }
}

import { readNxJson, type Tree } from '@nx/devkit';
import { removeValue } from '@nx-impact/core/editing';
import { wire } from './init';
import { editAt, inside, readAt, type Place } from './json-file';
import { isOwnEntry } from './plugin-entry';

/** For `nx migrate`: adds recording to a workspace that `init` has wired. Returns what is left to do by hand. */
export default async function migrate(tree: Tree): Promise<string[]> {
  const plugins = readNxJson(tree)?.plugins ?? [];
  if (!plugins.some(isOwnEntry)) return [];
  const entry: Place = { file: 'nx.json', path: ['plugins', plugins.findIndex(isOwnEntry)] };
  const option = inside(entry, 'options', 'allowPartialCoverage');
  if (readAt(tree, option) !== undefined) editAt(tree, option, removeValue);

  const { steps, remarks } = await wire(tree);
  return [
    ...steps.map(({ path, reason, lines }) => `Edit ${path} by hand, as ${reason}: ${lines.join(' ')}`),
    ...remarks,
    'Commit, and run "nx-impact record". Until a test has a record, it runs in every task that collects coverage.',
  ];
}

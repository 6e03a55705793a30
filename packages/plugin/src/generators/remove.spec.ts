import { flushChanges, FsTree } from 'nx/src/generators/tree';
import { addElement, addProperty } from '@nx-impact/core/editing/json';
import { createRepository, type Files } from '@nx-impact/testing/repository';
import { SHARED_SELECTION_INPUT } from '../wiring';
import { noteFootprint } from './footprint';
import { editAt } from './json-file';
import remove from './remove';
import { addTaskInputs } from './task-inputs';

const { root, git, write } = createRepository({}, { borrowModules: false });

/** Wires one target as `init` does, lets the user edit, and removes it again. Returns the files. */
async function afterRemoval(files: Record<string, string>, edits: Files = {}) {
  git('clean', '-dfq');
  write(files);
  const wired = new FsTree(root, false);
  editAt(wired, { file: 'nx.json', path: ['plugins'] }, (text, path) => addElement(text, path, 'nx-impact'));
  editAt(wired, { file: 'nx.json', path: ['namedInputs', 'impactSelection'] }, (text, path) =>
    addProperty(text, path, SHARED_SELECTION_INPUT),
  );
  const projects = {
    a: { root: 'a', targets: { test: { cache: true, inputs: ['default', '^production'] } } },
  };
  addTaskInputs({ tree: wired, nxJson: {}, projects, hasSpread: false }, [{ project: 'a', target: 'test' }]);
  if (wired.exists('a/package.json')) {
    const filter = { file: 'a/package.json', path: ['jest', 'filter'] };
    editAt(wired, filter, (text, path) => addProperty(text, path, 'nx-impact/jest/record'));
  }
  noteFootprint(wired);
  flushChanges(root, wired.listChanges());
  write(edits);

  const tree = new FsTree(root, false);
  await remove(tree);
  return Object.fromEntries(Object.keys(files).map((path) => [path, tree.read(path, 'utf8')]));
}

beforeAll(() => void jest.spyOn(console, 'log').mockImplementation());

test.each<Record<string, string>>([
  { 'nx.json': '{ "a": 1 }' },
  { 'nx.json': '{ "plugins": [], "namedInputs": {}, "targetDefaults": { "test": {} } }' },
  { 'nx.json': '{\n  "plugins": [\n    // "later"\n  ],\n  "namedInputs": { /* none */ }\n}\n' },
  { 'nx.json': '{\r\n  "plugins": [\r\n  ],\r\n  "namedInputs": { }\r\n}' },
  { 'nx.json': '{}', 'a/project.json': '{ "targets": { "test": { "inputs": [] } } }' },
  { 'nx.json': '{}', 'a/package.json': '{ "name": "a", "jest": {} }' },
  { 'nx.json': '{}', 'a/package.json': '{ "name": "a" }' },
])('%j comes back as it was', async (files) => expect(await afterRemoval(files)).toEqual(files));

test.each([
  ['an entry', '"default", "{workspaceRoot}/ours"'],
  ['a comment', '"default" /* ours */'],
])('a created list to which the user added %s loses only the selection', async (_, edited) => {
  expect(await afterRemoval({ 'nx.json': '{ "a": 1 }' }, { 'nx.json': ['"default"', edited] })).toEqual({
    'nx.json': `{ "a": 1, "targetDefaults": { "test": { "inputs": [${edited}, "^production"] } } }`,
  });
});

test("the user's entry in the named input is still hashed", async () => {
  const files = await afterRemoval(
    { 'nx.json': '{}' },
    { 'nx.json': ['[{ "env"', '["{workspaceRoot}/ours", { "env"'] },
  );
  expect(JSON.parse(files['nx.json'] ?? '')).toEqual({
    namedInputs: { impactSelection: ['{workspaceRoot}/ours'] },
    targetDefaults: { test: { inputs: ['impactSelection', 'default', '^production'] } },
  });
});

import { createRepository } from '@nx-impact/testing/repository';
import { buildGraph } from '../graph/build';
import type { Snapshot } from '../model/snapshot';
import { sketchWorkspace } from '@nx-impact/testing/sketch';
import { compareRevisions } from './compare';
import { openSnapshot } from './open';
import { emptyTree } from './revisions';

const repositoryWith = (text: string) => createRepository({ 'a.js': text }, { borrowModules: false });

test("after a save, a commit still has its own text, and the working tree's is known to be outdated", async () => {
  const { root, write } = repositoryWith('old');
  const { base, head } = await compareRevisions(root, { base: 'main', head: '' }, 'main');
  write({ 'a.js': 'new' });
  expect([base.read('a.js'), head.read('a.js')]).toEqual(['old', 'new']);
  expect([base.outdated, head.outdated]).toEqual([new Set(), new Set(['a.js'])]);
});

test('line ends that git converts do not make a file outdated', async () => {
  const { root, git, write } = repositoryWith('one\n');
  git('config', 'core.autocrlf', 'true');
  write({ 'a.js': '\uFEFFtwo\r\n' });
  const snapshot = await openSnapshot(root);
  expect([snapshot.read('a.js'), snapshot.outdated]).toEqual(['two\r\n', new Set()]);
});

test('a graph that was linked from outdated text is not stored', async () => {
  const { root, write } = repositoryWith('export const old = 1;');
  const symbolsOf = async (snapshot: Snapshot) => [
    ...(await buildGraph(snapshot, sketchWorkspace(root, []))).nodes.keys(),
  ];
  const snapshot = await openSnapshot(root);
  write({ 'a.js': ['old', 'passing'] });
  expect(await symbolsOf(snapshot)).toContain('a.js#passing');
  write({ 'a.js': ['passing', 'old'] });
  expect(await symbolsOf(await openSnapshot(root))).toContain('a.js#old');
});

test("against git's empty tree, which CI gives as the base of a first push, every file is added", async () => {
  const { root } = repositoryWith('one');
  for (const head of ['', 'HEAD']) {
    const { changes } = await compareRevisions(root, { base: await emptyTree(root), head }, 'main');
    expect(changes).toEqual(['.gitignore', 'a.js'].map((path) => ({ path, kind: 'added' })));
  }
});

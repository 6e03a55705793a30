// Odd repositories, through every stage from the snapshot to the selection.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createRepository } from '@nx-impact/testing/repository';
import { check } from '@nx-impact/testing/selection';
import { compareRevisions } from './snapshot/compare';

const giving = (value: number) => `export const f = () => ${value};`;
const using = (path: string) => `import { f } from ${JSON.stringify(path)}; test('f', () => f());`;
const bystander = { 'calm.ts': giving(1), 'calm.spec.ts': using('./calm') };

test('an edit is found through a folder that links to itself, beside links that lead to each other', () =>
  check({
    files: { ...bystander, 'lib/a.ts': giving(1), 'user.spec.ts': using('./lib/self/self/a') },
    change: ({ root, commit, write }) => {
      for (const [path, target] of Object.entries({ 'lib/self': '.', 'lib/x': 'y', 'lib/y': 'x' }))
        symlinkSync(target, join(root, path));
      commit();
      write({ 'lib/a.ts': giving(2) });
    },
    selects: ['user'],
  }));

describe('paths with a leading dash, spaces, quotes or glob characters', () => {
  const names = ['--all', 'a b', `it's "x"`, '[a]*', '{a,b}', ':(top)a'];
  const modules = (value: number) => Object.fromEntries(names.map((name) => [`${name}.ts`, giving(value)]));
  const users = Object.fromEntries(names.map((name) => [`${name}.spec.ts`, using(`./${name}`)]));
  // The patterns would match `a.ts`.
  const files = { ...modules(1), ...users, 'a.ts': giving(1), 'a.spec.ts': using('./a') };

  test('are compared as they are written', () => check({ files, change: modules(2), selects: names }));
  test('are declared as they are written', () =>
    check({ files, change: {}, declared: Object.keys(modules(1)), selects: names }));
});

test.each([`it's"x"`, '$(x);{a,b}', '-dash'])('the branch %s can be the base', async (name) => {
  const { root, git, commit } = createRepository({}, { borrowModules: false });
  git('update-ref', `refs/heads/${name}`, 'HEAD');
  commit({ 'a.ts': giving(1) });
  const { changes } = await compareRevisions(root, { base: name, head: '' }, 'main');
  expect(changes.map(({ path }) => path)).toEqual(['a.ts']);
});

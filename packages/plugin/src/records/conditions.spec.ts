import { scryptSync } from 'node:crypto';
import { openSnapshot } from '@nx-impact/core/snapshot';
import { printOfPath } from '@nx-impact/core/trace';
import { createRepository } from '@nx-impact/testing/repository';
import { sketchProject, sketchWorkspace } from '@nx-impact/testing/sketch';
import { conditionsFinder } from './conditions';

test('an env input is part of the key, unless Nx sets it in its own process', async () => {
  const { root } = createRepository({}, { borrowModules: false });
  const project = sketchProject('app', { test: 'jest' });
  Object.assign(project.targets.test, { inputs: { variables: ['SHOP_ZONE', 'NX_VERBOSE_LOGGING'] } });
  const workingTree = await openSnapshot(root);
  const keyWith = (variables: object) => {
    jest.replaceProperty(process, 'env', { PATH: process.env.PATH, ...variables });
    return conditionsFinder(sketchWorkspace(root, [project]), workingTree)({ project: 'app', target: 'test' })
      .key;
  };

  expect(keyWith({ NX_VERBOSE_LOGGING: 'false' })).toBe(keyWith({}));
  expect(keyWith({ SHOP_ZONE: 'north' })).not.toBe(keyWith({}));
  jest.restoreAllMocks();
});

test('a secret gets the same key in every clone of a workspace, and one that no fast digest gives', async () => {
  const keyIn = async (name: string, password: string) => {
    const files = {
      'package.json': JSON.stringify({ name }),
      '.gitignore': '.env',
      '.env': `DB=${password}`,
    };
    const { root } = createRepository(files, { borrowModules: false });
    const workspace = sketchWorkspace(root, [sketchProject('app', { test: 'jest' })]);
    const { key } = conditionsFinder(workspace, await openSnapshot(root))({ project: 'app', target: 'test' });
    return [key, printOfPath(root, 'read .env')];
  };
  const [key, print] = await keyIn('shop', 'weak');
  expect(await keyIn('shop', 'weak')).toEqual([key, print]);
  for (const other of [await keyIn('shop', 'other'), await keyIn('bank', 'weak')])
    expect([other[0] === key, other[1] === print]).toEqual([false, false]);
  expect(print).toBe(scryptSync('"DB=weak"', 'nx-impact shop .env', 12).toString('base64url'));
});

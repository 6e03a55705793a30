import { openSnapshot } from '@nx-impact/core/snapshot';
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

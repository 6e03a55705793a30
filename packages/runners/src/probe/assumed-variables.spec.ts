import { createRepository } from '@nx-impact/testing/repository';
import { describeTargets, narrowable } from '@nx-impact/testing/test-targets';
import { changedVariable } from '../narrowing/environment';

test("a task is held to a package manager's variable that its config names, and to one that its preset reads", async () => {
  const { root } = createRepository({
    'a/node_modules/preset/jest-preset.js': 'module.exports = { displayName: `${process.env.SUITE}` };',
    'a/jest.config.js': `module.exports = { preset: 'preset', globals: { own: process.env.npm_package_name } };`,
  });
  const { assumedVariables = {} } = narrowable(
    (await describeTargets(root, { a: { test: 'jest' } }))['a:test'],
  );
  const changedBy = (env: NodeJS.ProcessEnv) => changedVariable(assumedVariables, { ...process.env, ...env });
  expect(changedBy({ npm_package_version: '9' })).toBeUndefined();
  expect(changedBy({ npm_package_name: 'other' })).toBe('npm_package_name');
  expect(changedBy({ SUITE: 'slow' })).toBe('SUITE');
});

import { createInstalledRepository } from '@nx-impact/testing/installed';
import { describeTargets } from '@nx-impact/testing/test-targets';

test('coverage without a threshold makes a task whole only under the filter that cannot carry it', async () => {
  const project = (name: string, filter: string) => ({
    [`${name}/jest.config.js`]: `module.exports = { filter: '${filter}', collectCoverage: true };`,
    [`${name}/a.spec.js`]: '',
  });
  const { root } = createInstalledRepository({
    ...project('plain', 'nx-impact/jest'),
    ...project('recording', 'nx-impact/jest/record'),
  });
  expect(await describeTargets(root, { plain: { test: 'jest' }, recording: { test: 'jest' } })).toMatchObject(
    {
      'plain:test': { enforcesCoverage: true },
      'recording:test': { enforcesCoverage: false, carriesCoverage: true },
    },
  );
});

import { describeScenario } from '@nx-impact/testing/selection';
import { compareRevisions } from '../snapshot/compare';
import { selectTests } from './select';

test('a config that differs only between the head and the working tree is not said to have changed', async () => {
  const { comparison: checkout, ...request } = await describeScenario({
    files: { 'jest.config.js': 'old', 'a.spec.ts': '' },
    suite: { configFiles: ['jest.config.js'] },
    change({ commit }) {
      commit({ 'README.md': '' });
      commit({ 'jest.config.js': 'new' });
    },
  });
  const comparison = await compareRevisions(checkout.head.root, { base: 'HEAD~2', head: 'HEAD~1' }, 'main');
  const { tests } = await selectTests({ ...request, comparison, workingTree: checkout.head });
  expect(tests.map(({ reason }) => reason)).toEqual([
    {
      kind: 'widened',
      message: expect.stringContaining('check the head out'),
      chain: [{ file: 'jest.config.js', note: 'differs between the head and the working tree' }],
    },
  ]);
});

import { selectTests } from '@nx-impact/core/select/select';
import { compareRevisions } from '@nx-impact/core/snapshot/compare';
import { jestWiring } from '@nx-impact/runners/jest/wire';
import { describeScenario } from '@nx-impact/testing/selection';
import { withoutWiring } from './before-wiring';

const config = "module.exports = { testEnvironment: 'node' };\n";

test.each([
  ['only by the wiring', config, ['a.spec.ts']],
  ['in a setting too', config.replace('node', 'jsdom'), ['a.spec.ts', 'b.spec.ts']],
])('a commit from before init, whose config differs %s, selects what is safe', async (_, later, expected) => {
  const scenario = { files: { 'jest.config.js': config, 'a.spec.ts': '', 'b.spec.ts': '' } };
  const empty = await describeScenario({ ...scenario, change: {} });
  const {
    comparison: checkout,
    workspace,
    targets,
  } = await describeScenario({
    ...scenario,
    suite: { configFiles: ['jest.config.js'] },
    change({ commit }) {
      commit({ 'a.spec.ts': 'run();' });
      commit({ 'jest.config.js': jestWiring.wire('jest.config.js', later, empty.comparison.head).text });
    },
  });
  const comparison = await compareRevisions(checkout.head.root, { base: 'HEAD~2', head: 'HEAD~1' }, 'main');
  const workingTree = withoutWiring(checkout.head, comparison.head, targets);
  const { tests } = await selectTests({ comparison, workspace, targets, workingTree });
  expect(tests.map(({ file }) => file)).toEqual(expected);
});

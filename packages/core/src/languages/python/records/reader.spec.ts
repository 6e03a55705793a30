import { describeScenario } from '@nx-impact/testing/selection';
import { openCodeReader } from './reader';

test.each([
  ['b/test_other.py', true],
  ['b/test_tools.py', false],
])('with the new test module %s, the layout of a record stays: %s', async (added, stays) => {
  const file = 'a/test_tools.py';
  const { comparison, workspace } = await describeScenario({
    files: { [file]: '' },
    change: { [added]: '' },
  });
  const layoutIn = async (workingTree) => {
    const reader = openCodeReader({ workingTree, workspace });
    const { code } = await reader.seal({ file, suites: [] }, { loaded: new Map(), own: new Map() });
    return code.layout;
  };
  expect((await layoutIn(comparison.base)) === (await layoutIn(comparison.head))).toBe(stays);
});

import type { NxJsonConfiguration, TargetConfiguration } from '@nx/devkit';
import { hasSelectionInput, SHARED_SELECTION_INPUT } from './wiring';

const namedInputs = {
  impactSelection: SHARED_SELECTION_INPUT,
  tests: ['loop', 'impactSelection'],
  loop: ['tests'],
};
const has = (test: TargetConfiguration, nxJson: NxJsonConfiguration = { namedInputs }) =>
  hasSelectionInput(nxJson, { root: 'lib', targets: { test } }, 'test');

test.each([[['default', 'impactSelection']], [['tests']], [[{ input: 'impactSelection' }]]])(
  'the inputs %j hash the selection',
  (inputs) => expect(has({ cache: true, inputs })).toBe(true),
);

test.each([
  [undefined],
  [['default', '^impactSelection']],
  [[{ input: 'impactSelection', dependencies: true as const }]],
  [[{ input: 'impactSelection', projects: ['other'] }]],
  [[{ env: 'NX_IMPACT_SELECTION' }]],
])('the inputs %j do not', (inputs) => expect(has({ cache: true, inputs })).toBe(false));

test('a name that is not defined hashes nothing', () => {
  expect(has({ cache: true, inputs: ['impactSelection'] }, {})).toBe(false);
});

test('only a cached target needs the input, however it came to be cached', () => {
  expect(has({})).toBe(true);
  expect(has({}, { tasksRunnerOptions: { default: { options: { cacheableOperations: ['test'] } } } })).toBe(
    false,
  );
});

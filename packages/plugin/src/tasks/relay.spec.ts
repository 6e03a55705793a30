import { logsRun } from '@nx-impact/testing/installed';
import { createNxWorkspace, jestProject, testThat, wiredNxJson } from '@nx-impact/testing/nx-commands';

const cached = { cache: true, inputs: ['default', '^default', 'impactSelection'] };
const { nx, impact, write, commit, reset } = createNxWorkspace({
  'nx.json': wiredNxJson({}, { targetDefaults: { test: cached, unit: cached } }),
  ...jestProject('app', {
    config: { filter: 'nx-impact/jest/record' },
    test: { command: 'nx run app:unit', options: {} },
    targets: {
      unit: { command: 'jest', options: { cwd: 'app' }, dependsOn: [] },
      build: { command: 'node app/check.js' },
    },
  }),
  'app/check.js': `${logsRun('build')} require('./checked.js');`,
  'app/checked.js': '',
  'app/math.js': 'exports.add = (a, b) => a + b;\nexports.mul = (a, b) => a * b;\n',
  'app/add.spec.js': `const { add } = require('./math');\n${testThat('add', 'add(2, 3) === 5')}`,
  'app/mul.spec.js': `const { mul } = require('./math');\n${testThat('mul', 'mul(2, 3) === 6')}`,
});
afterEach(reset);

test('a target that starts another is narrowed under the daemon too, and neither replays that for a full run', () => {
  const daemon = { NX_DAEMON: 'true' };
  write({ 'app/math.js': ['a + b', 'b + a'] });
  try {
    expect(nx('affected -t test', daemon)).toMatchObject({ status: 0, ran: ['add'] });
  } finally {
    nx('daemon --stop', daemon);
  }
  expect(nx('test app')).toMatchObject({ status: 0, ran: ['add', 'mul'] });

  // The inner task has recorded that pass, which holds until the outer one adds variables.
  const selected = () => JSON.parse(impact('select -t test --json').output).tests.length;
  expect(selected()).toBe(0);
  write({ 'app/.env.test': 'A=1' });
  expect(selected()).toBe(2);
});

test('run fails on a test of the inner task, and on what that task waits for', () => {
  commit({ 'app/project.json': ['"dependsOn":[]', '"dependsOn":["build"]'] });
  write({ 'app/math.js': ['a * b', 'a - b'] });
  expect(impact('run -t test')).toMatchObject({
    status: 1,
    ran: ['build', 'mul'],
    output: expect.stringContaining('ran 1 of 2 test files'),
  });
  write({ 'app/math.js': ['a - b', 'a * b'], 'app/checked.js': 'throw 1;' });
  expect(impact('run -t test')).toMatchObject({ status: 1, ran: ['build'] });
});

test("a change to the inner target's definition selects every test", () => {
  write({ 'app/project.json': ['"command":"jest"', '"command":"jest --ci"'] });
  expect(JSON.parse(impact('select -t test --json --no-records').output).tests).toHaveLength(2);
});

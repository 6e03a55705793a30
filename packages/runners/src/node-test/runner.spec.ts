import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { selectWith } from '@nx-impact/testing/command-selection';
import { logsRun } from '@nx-impact/testing/installed';
import { createNxWorkspace, wiredNxJson } from '@nx-impact/testing/nx-commands';
import { cleanEnv, createRepository } from '@nx-impact/testing/repository';
import { describeTargets, reasonOf, suiteOf } from '@nx-impact/testing/test-targets';

const spec = (name: string, result: number, extra = '') => `const { test } = require('node:test');
const assert = require('node:assert');
const { ${name} } = require('./math.js');
test('${name}', () => { ${extra} assert.equal(${name}(2, 3), ${result}); });`;
const math = 'exports.add = (a, b) => a + b;\nexports.mul = (a, b) => a * b;\n';

describe('the test files are those that Node runs', () => {
  const names = [
    'a.test.js',
    'b-test.mjs',
    'c_test.cjs',
    'test-d.js',
    'test.js',
    'test/e.js',
    'test/deep/f.js',
  ];
  const others = [
    'contest.js',
    'g.spec.js',
    'src/h.test.js',
    'src/deep/i.test.js',
    'src/j.js',
    'src/test/k.js',
  ];
  const body = (name: string) => `console.log('ran:app/${name}');`;
  const { root } = createRepository(
    Object.fromEntries([...names, ...others].map((name) => [`app/${name}`, body(name)])),
    { borrowModules: false },
  );
  const own = parseInt(process.versions.node) > 20 ? [`'**/*.{spec,test}.js'`] : ['src', 'test/'];

  test.each(['', 'g.spec.js src/j.js', 'src/**/*.test.js *.spec.js', ...own])(
    'node --test %s',
    async (paths) => {
      const command = `node --test --test-reporter tap ${paths}`;
      const output = execFileSync('sh', ['-c', command], { cwd: join(root, 'app'), env: cleanEnv() });
      const described = await describeTargets(root, { app: { test: command } });
      expect(suiteOf(described['app:test']).tests).toEqual(
        String(output)
          .match(/(?<=ran:)\S+/g)
          ?.sort(),
      );
    },
  );

  test.each([
    ['node --test --test-shard=1/2', 'passes --test-shard'],
    ['node --test --experimental-test-isolation=none', 'not isolated'],
    ['node --test a.test.js --test-only', 'passes --test-only'],
    ['node --test dist/*.test.js', 'finds no test file'],
    ['node --test $FILES *.js', 'The shell fills in'],
    ['tsc && node --test', 'other programs'],
    ['NODE_OPTIONS=--no-warnings node --test', 'sets NODE_OPTIONS'],
  ])('%s runs whole', async (command, reason) =>
    expect(reasonOf((await describeTargets(root, { app: { test: command } }))['app:test'])).toContain(reason),
  );
});

const files = {
  'app/math.js': math,
  'app/add.test.js': spec('add', 5),
  'app/mul.test.js': spec('mul', 6),
  'app/setup.js': 'globalThis.ready = true;',
  'app/other.js': 'exports.other = 1;',
};
const both = ['add.test', 'mul.test'];

test.each([
  ['node --test', { 'app/math.js': ['a + b', 'a - b'] }, ['add.test']],
  ['node --test', { 'app/other.js': ['1', '2'] }, []],
  ['node --test', { 'app/mul.test.js.snapshot': '' }, both],
  ['node --import ./setup.js --test', { 'app/setup.js': ['true', 'false'] }, both],
  ['node --env-file=vars --test', { 'app/vars': 'A=1' }, both],
  ['node --test --test-reporter=./other.js', { 'app/other.js': ['1', '2'] }, both],
  ['node -r ts-node/register --test', { 'app/other.js': ['1', '2'] }, both],
  ['tsx --test', { 'tsconfig.json': '{}' }, both],
])('under %s, %j selects %j', async (command, change, selected) =>
  expect((await selectWith(command, { files, change })).names).toEqual(selected),
);

test.each([
  ['stdout', false],
  ['junit.xml', true],
])('a reporter that goes to %s writes a report: %s', async (destination, writesReports) => {
  const command = `node --test --test-reporter=junit --test-reporter-destination=${destination}`;
  const { targets } = await selectWith(command, { files: { 'app/a.test.js': '' } });
  expect(targets).toMatchObject([{ writesReports }]);
});

test("tsx follows the tsconfig's paths", async () => {
  const typed = (name: string) => `import { ${name} } from '@lib/math';\n${name}(1, 2);`;
  const { names } = await selectWith('node --import tsx --test *.test.ts', {
    files: {
      'tsconfig.json': '{ "compilerOptions": { "paths": { "@lib/*": ["./lib/*"] } } }',
      'lib/math.ts': 'export const add = (a, b) => a + b;\nexport const mul = (a, b) => a * b;',
      'app/add.test.ts': typed('add'),
      'app/mul.test.ts': typed('mul'),
    },
    change: { 'lib/math.ts': ['a * b', 'a / b'] },
  });
  expect(names).toEqual(['mul.test']);
});

test('nx affected and run narrow it, and a full run does not replay a narrowed one', () => {
  const { nx, impact, write } = createNxWorkspace({
    'nx.json': wiredNxJson(),
    'app/project.json': JSON.stringify({
      name: 'app',
      targets: { test: { command: 'node --test --test-reporter=tap *.test.js', options: { cwd: 'app' } } },
    }),
    'app/math.js': math,
    'app/add.test.js': spec('add', 5, logsRun('add')),
    'app/mul.test.js': spec('mul', 6, logsRun('mul')),
  });
  write({ 'app/math.js': ['a + b', 'b + a'] });
  const narrowed = nx('affected -t test');
  expect(narrowed).toMatchObject({ status: 0, ran: ['add'] });
  expect(narrowed.output).toMatch(/running 1 of 2 test files[^]*mul.test.js # SKIP Skipped by nx-impact/);
  expect(nx('test app')).toMatchObject({ status: 0, ran: ['add', 'mul'] });

  write({ 'app/math.js': ['b + a', 'a - b'] });
  expect(impact('run')).toMatchObject({ status: 1, ran: ['add'] });
  expect(nx('affected -t test', { NX_IMPACT: 'shadow' })).toMatchObject({
    status: 1,
    ran: ['add', 'mul'],
    output: expect.stringContaining('would have skipped 1 of 2 test files'),
  });
});

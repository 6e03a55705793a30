import { copyFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describeTrace } from '@nx-impact/testing/traces';
import { createVitestRepository } from '@nx-impact/testing/vitest-task';

const repository = createVitestRepository({
  'vitest.config.mjs': `import { readFileSync } from 'node:fs';
    import { nxImpact } from 'nx-impact/vitest';
    const settings = {
      name: 'settings',
      resolveId: (id) => (id === 'virtual:settings' ? '\\0settings' : undefined),
      load: (id) => (id === '\\0settings' ? 'export default ' + readFileSync('settings.txt') : undefined),
      transform: (code, id) => (id.endsWith('shifted.js') ? '\\n' + code : undefined),
    };
    export default {
      plugins: [settings, nxImpact()],
      test: {
        globals: true, allowOnly: true, dir: process.env.TESTS ?? 'lib', maxWorkers: 1, minWorkers: 1,
        setupFiles: ['./setup.ts'], globalSetup: ['./global.ts'], runner: process.env.RUNNER,
        server: { deps: { inline: process.env.INLINE ? true : [] } },
      },
    };`,
  'settings.txt': '7',
  'seed.txt': '',
  'setup.ts': `const before = () => 'in setup'; afterAll(() => void before());`,
  'global.ts': `import { readFileSync } from 'node:fs';
    export default async () => { readFileSync('seed.txt'); await import('./' + 'seeds.ts'); };`,
  'seeds.ts': 'export {};',
  'lib/math.ts': `interface Unused {}
    export function add(): string { return 'é in add'; }
    export const sub = (): string => 'in sub';
    export class Box { open() { return 'in open'; } shut() { return 'in shut'; } }`,
  'lib/shifted.js': `export const first = () => 'in first';\nexport const second = () => 'in second';\n`,
  'lib/text.ts': `export function sent() { return 'in sent'; }`,
  'lib/legacy.cjs': `exports.old = () => 'in old';`,
  'lib/data.json': '{ "a": 1 }',
  'lib/page.html': '<p>',
  'lib/fixture.txt': '',
  'lib/expected.ts': 'one',
  'lib/add.test.ts': `import { add, Box } from './math';
    import { old } from './legacy.cjs';
    test('adds', () => { add(); new Box().open(); old(); });
    test.skip('later', () => {});`,
  'lib/sub.test.ts': `import { sub } from './math';
    import { second } from './shifted.js';
    import { sent } from './text';
    test('subtracts', () => { sub(); second(); String(sent); });`,
  'lib/reads.test.ts': `import { readFileSync } from 'node:fs';
    import settings from 'virtual:settings';
    import data from './data.json';
    import page from './page.html?raw';
    test('reads', async () => {
      readFileSync('lib/fixture.txt');
      expect([settings, data.a, page, import.meta.env.FLAG, process.env.OTHER]).toEqual([7, 1, '<p>', undefined, undefined]);
      await expect('one').toMatchFileSnapshot('./expected.ts');
    });`,
  'odd/fails.test.ts': `test('fails', () => expect(1).toBe(2));`,
  'odd/broken.test.ts': `import './throws';`,
  'odd/throws.ts': `throw new Error('at load');`,
  'odd/focused.test.ts': `describe.only('a', () => test('a', () => {})); test('b', () => {});`,
  'odd/flaky.test.ts': `let tries = 0; test('flaky', () => expect(tries++).toBe(1));`,
  'odd/fine.test.ts': `test('fine', () => {});`,
  'native/calls.test.ts': `import { ResolverFactory } from 'oxc-resolver';
    test('calls', () => {
      const stackOf = (work) => { try { work(); } catch (error) { return error.stack; } };
      expect(stackOf(() => new ResolverFactory({ extensions: 1 }))).toMatch(/^Error: .*\\n.*calls.test.ts/);
    });`,
  'native/loads.test.ts': `test('loads', () => void require('./own.node'));`,
});
const { root, run, major } = repository;
const resultsOf = ({ trace }) =>
  Object.fromEntries(
    Object.entries(describeTrace(root, trace).files).map(([name, { result }]) => [name, result]),
  );

test.each([
  ['--pool=forks'],
  ['--pool=threads --coverage.enabled --coverage.provider=v8'],
  [`--pool=${major === 4 ? 'threads' : 'vmThreads'} --coverage.enabled --coverage.provider=istanbul`],
  [`--pool=${major === 4 ? 'forks' : 'vmForks'} --coverage.enabled --coverage.provider=v8`],
  ...(major < 4 ? [['--pool=threads --poolOptions.threads.singleThread']] : []),
])('with %s, a trace says what each file ran and read', (flags) => {
  const { status, output, trace } = run(flags.split(' '));
  expect([status, output]).toEqual([0, expect.stringContaining('3 passed')]);
  const { common, files } = describeTrace(root, trace);
  const withoutLegacy = ({ ran }) => ran.filter((name) => name !== 'old');

  expect(files.add).toMatchObject({ result: 'passed', gaps: [], ran: ['add', 'old', 'open', 'setup'] });
  // The plugin moved the lines of one module and gave no map, so none of its functions is shown to be idle.
  expect(withoutLegacy(files.sub)).toEqual(['first', 'second', 'setup', 'sub']);
  expect(files.sub.reads).toContain('lib/text.ts');
  expect(files.reads).toMatchObject({
    gaps: [],
    reads: expect.arrayContaining(['lib/data.json', 'lib/expected.ts', 'lib/fixture.txt', 'lib/page.html']),
    variables: expect.arrayContaining(['FLAG', 'OTHER']),
  });
  expect(files.add.reads.filter((path) => !/\.snap$|legacy/.test(path))).toEqual([]);
  expect(common).toMatchObject({ gaps: [], listings: [], reads: ['seed.txt', 'settings.txt'] });
  expect(common.sources.sort()).toEqual(['global.ts', 'seeds.ts']);
});

test('only a file that passed whole at the first attempt counts as passed, and the output is as without recording', () => {
  const [recorded, plain] = ['on', 'off'].map((NX_IMPACT_RECORD) =>
    run(['--retry=1', '--no-cache'], { env: { TESTS: 'odd', NX_IMPACT_RECORD } }),
  );
  expect(resultsOf(recorded)).toEqual({
    fails: 'failed',
    broken: 'failed',
    focused: 'partial',
    flaky: 'partial',
    fine: 'passed',
  });
  const linesOf = ({ output }) =>
    output
      .replace(/ *[\d.]+m?s\b|(Start at|Duration).*/g, '')
      .split('\n')
      .sort();
  expect([recorded.status, linesOf(recorded)]).toEqual([1, linesOf(plain)]);
  expect(plain.trace).toBeUndefined();
});

test.each(['--testNamePattern=fine', '--update'])('%s leaves no pass', (flag) => {
  expect(resultsOf(run(['fine', flag], { env: { TESTS: 'odd' } }))).toEqual({ fine: 'partial' });
});

test("the user's own runner still runs the tests, also where Vite compiles every package", () => {
  const base =
    major < 4 ? `{ VitestTestRunner as Base } from 'vitest/runners'` : `{ TestRunner as Base } from 'vitest'`;
  repository.write({
    'runner.ts': `import ${base};
      export default class extends Base { onBeforeCollect(): void { console.log('own runner'); } }`,
  });
  const result = run(['fine'], { env: { TESTS: 'odd', RUNNER: './runner.ts', INLINE: '1' } });
  expect([result.output, resultsOf(result)]).toEqual([
    expect.stringContaining('own runner'),
    { fine: 'passed' },
  ]);
});

test('each project of a config records its files', () => {
  const projects = `['lib', 'odd'].map((name) => ({
    plugins: [nxImpact()], test: { name, globals: true, include: [name + '/{add,fine}.test.ts'] } }))`;
  const head = `import { nxImpact } from 'nx-impact/vitest';`;
  repository.write({
    'multi.config.mjs': `${head} export default { plugins: [nxImpact()], test: ${major < 3 ? '{}' : `{ projects: ${projects} }`} };`,
    'projects.mjs': `${head} export default ${projects};`,
  });
  const result = run(['--config=multi.config.mjs', ...(major < 3 ? ['--workspace=projects.mjs'] : [])]);
  expect(resultsOf(result)).toEqual({ add: 'passed', fine: 'passed' });
  expect(describeTrace(root, result.trace).common).toMatchObject({ gaps: [], listings: [], reads: [] });
});

test.each(['forks', ...(major === 4 ? [] : ['vmForks'])])(
  'in %s, a native addon is a gap once it is called, and its file counts once it is loaded',
  (pool) => {
    const bindings = join(root, 'node_modules/@oxc-resolver');
    const addons = readdirSync(bindings, { recursive: true, encoding: 'utf8' });
    const [addon] = addons.filter((name) => name.endsWith('.node') && !name.includes('musl'));
    copyFileSync(join(bindings, addon), join(root, 'native/own.node'));
    const { files } = describeTrace(root, run([`--pool=${pool}`], { env: { TESTS: 'native' } }).trace);

    expect(files.calls).toMatchObject({ result: 'passed', gaps: [{ kind: 'addon' }] });
    expect(files.loads).toMatchObject({ gaps: [], reads: expect.arrayContaining(['native/own.node']) });
  },
);

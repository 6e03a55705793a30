import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createNxWorkspace, jestProject, testThat, wiredNxJson } from '@nx-impact/testing/nx-commands';

const RECORDS = { filter: 'nx-impact/jest/record' };
const COVERAGE = {
  collectCoverage: true,
  coverageProvider: 'v8',
  collectCoverageFrom: ['own.js', '*.gen.js'],
  coverageReporters: ['json-summary', 'text-summary'],
  coverageThreshold: { global: { functions: 100 } },
};

/** Nx takes it to depend on `math`. Jest warns of the unknown setting, which shows that it has loaded the config. */
const user = (name: string, { config = {}, ...rest }: Record<string, object> = {}) => ({
  ...jestProject(name, {
    config: { ...RECORDS, [`loaded-${name}`]: true, ...config },
    implicitDependencies: ['math'],
    ...rest,
  }),
  [`${name}/own.js`]: `exports.own = () => 1;\n`,
  [`${name}/own.test.js`]: testThat(name, `require('./own').own() === 1`),
});

const { root, nx, impact, write, reset } = createNxWorkspace({
  'nx.json': wiredNxJson(),
  '.gitignore': 'node_modules\n.nx\n*.log\ncoverage\nmade.test.js\n*.gen.js\n',
  ...jestProject('math', { config: RECORDS }),
  'math/math.js': 'exports.other = () => 2;\n',
  'math/math.test.js': testThat('math', `require('./math').other() > 1 && !('NODE_OPTIONS' in process.env)`),
  ...user('command'),
  ...user('executor', {
    test: {
      command: undefined,
      executor: '@nx/jest:jest',
      options: { jestConfig: 'executor/jest.config.js' },
    },
  }),
  ...user('covered', { config: COVERAGE, test: { outputs: ['{projectRoot}/coverage'] } }),
  'covered/own.js': `exports.own = () => {\n  if (process.env.EARLY) {\n    return 1;\n  }\n  return 2 - 1;\n};\n`,
  'covered/inner/project.json': JSON.stringify({
    name: 'inner',
    implicitDependencies: ['math'],
    targets: {
      check: {
        command: 'node write.js',
        options: { cwd: 'covered/inner' },
        outputs: ['{workspaceRoot}/covered/coverage/inner'],
      },
    },
  }),
  'covered/inner/write.js': `require('fs').cpSync('write.js', '../coverage/inner/report.txt');`,
  ...user('generated', {
    test: { dependsOn: ['make'] },
    targets: { make: { command: 'node generated/make.js' } },
  }),
  'generated/make.js': `if (process.env.MAKE) require('fs').writeFileSync(__dirname + '/made.test.js', process.env.MAKE);`,
});
const THRESHOLD = /functions.*threshold|threshold for functions/;
const summary = join(root, 'covered/coverage/coverage-summary.json');
const affected = (flags = '', env = {}) =>
  nx(`affected -t test --base=HEAD --output-style=static${flags}`, env);
const editOther = (to: string) => write({ 'math/math.js': ['=> 2', `=> ${to}`] });
let fullSummary: string;

beforeAll(() => {
  expect(nx('run-many -t test')).toMatchObject({ status: 0 });
  fullSummary = readFileSync(summary, 'utf8');
  rmSync(summary);
});
afterEach(reset);

test('a task with nothing to run does not start its runner, and still leaves its whole report', () => {
  editOther('3');
  const { status, ran, output } = affected(' --exclude=generated');
  expect([status, ran]).toEqual([0, ['math']]);
  expect(output).not.toMatch(/loaded-(command|executor)/);
  expect(output.match(/nx-impact: running 0 of 1 test file/g)).toHaveLength(3);
  expect(output).toContain("come from Nx's cache");
  expect(output).toMatch(/Functions +: 100%/);
  expect(readFileSync(summary, 'utf8')).toBe(fullSummary);
});

test('run restores such a report too', () => {
  editOther('4');
  const { status, output } = impact('run --base=HEAD -- --exclude=generated --output-style=static');
  expect([status, output]).toEqual([0, expect.stringContaining("come from Nx's cache")]);
  expect(readFileSync(summary, 'utf8')).toBe(fullSummary);
});

test('a report is not restored over the output of another task', () => {
  editOther('6');
  const { status, output } = nx(
    'affected -t test,check --base=HEAD --output-style=static --exclude=generated',
  );
  expect([status, output]).toEqual([0, expect.stringContaining('loaded-covered')]);
  expect(existsSync(join(root, 'covered/coverage/inner/report.txt'))).toBe(true);
});

test('generated code counts for a threshold, though git ignores it and no test loads it', () => {
  editOther('7');
  write({ 'covered/client.gen.js': 'exports.call = () => 1;' });
  const { status, output } = affected(' --exclude=generated');
  expect([status, output]).toEqual([1, expect.stringMatching(THRESHOLD)]);
});

test('the runner starts for a test that git ignores or a prerequisite writes, and for code that no test covers', () => {
  editOther('5');
  write({
    'command/made.test.js': testThat('ignored', 'true'),
    'covered/own.js': ['exports.own', 'function fresh() {}\nexports.own'],
  });
  const { status, ran, output } = affected(' --exclude=executor', { MAKE: testThat('made', 'true') });
  expect(ran).toEqual(expect.arrayContaining(['ignored', 'made']));
  expect([status, output]).toEqual([1, expect.stringMatching(THRESHOLD)]);
});

test('a run that skipped the cache is not taken for the entry that has its hash', () => {
  const early = { EARLY: '1' };
  expect(nx('run covered:test --skip-nx-cache', early).status).toBe(0);
  const fresh = readFileSync(summary, 'utf8');
  expect(fresh).not.toBe(fullSummary);
  editOther('8');
  expect(affected(' --exclude=generated', early).status).toBe(0);
  expect(readFileSync(summary, 'utf8')).toBe(fresh);
});

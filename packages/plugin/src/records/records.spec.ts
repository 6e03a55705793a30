import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createNxWorkspace, jestProject, testThat } from '@nx-impact/testing/nx-commands';
import { schemaErrors } from '@nx-impact/testing/output-schemas';
import { bin, cleanEnv, scratchFolder } from '@nx-impact/testing/repository';

const usesPrice = `const { price } = require('./price');\n`;
// The workspace is wired by init, and these tests are steps in one story.
const { root, nx, impact, write, commit, git } = createNxWorkspace({
  'nx.json': JSON.stringify({
    neverConnectToCloud: true,
    targetDefaults: {
      test: { cache: true, inputs: ['default', { env: 'REGION' }, { runtime: 'cat tool.log' }] },
    },
  }),
  ...jestProject('app', { config: { filter: undefined }, test: { configurations: { ci: {} } } }),
  'app/price.js': `function bulk(n) { return n * 2; }\nfunction single() { return 3; }\nexports.price = (n) => (n > 1 ? bulk(n) : single());`,
  'app/many.test.js': usesPrice + testThat('many', 'price(5) === 10'),
  'app/one.test.js': usesPrice + testThat('one', `price(1) === 3 && process.env.SHOP !== 'closed'`),
  'app/text.test.js': testThat(
    'text',
    `require('fs').readFileSync(['..', 'dat' + 'a', 'a' + '.txt'].join('/'), 'utf8') !== 'bad'`,
  ),
  'data/a.txt': 'good',
  '.gitignore': 'node_modules\n.nx\n*.log\n.env\n',
});
const records = join(root, '.nx/impact/records');
const json = (line: string, env = {}) => JSON.parse(impact(`${line} --json`, env).output);
const selected = (flags = '', env = {}) => json(`select${flags}`, env).targets[0].selected;
const editBulk = (to = 'n + n') => write({ 'app/price.js': ['n * 2', to] });

beforeAll(() => {
  write({ 'tool.log': '1' });
  expect(nx('generate nx-impact:init').status).toBe(0);
  commit();
});
afterEach(() => git('checkout', '.'));

test('nx test records, and record runs only the files that are left', () => {
  expect(nx('test app many.test.js')).toMatchObject({ status: 0, ran: ['many'] });
  expect(readdirSync(join(root, '.nx/impact/traces/app/test'))).toEqual([]);
  const { status, ran, output } = impact('record');
  expect([status, ran]).toEqual([0, ['one', 'text']]);
  expect(output).toContain('3 of 3 test files have a record that holds');
});

test('select and why tell a skip by record from the static answer', () => {
  editBulk();
  expect(json('select').targets).toMatchObject([
    { selected: ['app/many.test.js'], skippedByRecord: expect.arrayContaining(['app/one.test.js']) },
  ]);
  expect(selected(' --no-records')).toContain('app/one.test.js');
  const why = json('why one.test.js');
  expect(why).toMatchObject({ skippedBy: 'record', records: [{ state: 'holds' }] });
  expect(schemaErrors('why', why)).toEqual([]);
  expect(impact('why many.test.js').output).toMatch(/no longer holds: a function that it ran/);
});

test.each([
  ['an env input', {}, { REGION: 'eu' }],
  ['a runtime input', { 'tool.log': '2' }, {}],
  ['an ignored .env file', { 'app/.env': 'UNREAD=1' }, {}],
])('%s is part of what a record was made under', (_, files, env) => {
  editBulk();
  write(files);
  const now = selected('', env);
  write({ 'tool.log': '1' });
  rmSync(join(root, 'app/.env'), { force: true });
  expect(now).toContain('app/one.test.js');
});

test('a second push runs only what has not passed, a rerun nothing, and a full run everything', () => {
  editBulk();
  const first = nx('affected -t test');
  expect(first.ran).toEqual(['many']);
  expect(first.output).toMatch(/ran 1 of 3 test files\. Nx alone would run 3: [\d.]+ s saved/);
  expect(nx('affected -t test').output).toContain('read the output from the cache');
  expect(nx('run-many -t test').ran).toEqual(['many', 'one', 'text']);
  write({ 'app/price.js': ['return 3', 'return 1 + 2'] });
  expect(impact('run')).toMatchObject({ status: 0, ran: ['one'] });
});

test('a task that Nx replays brings its records along, and record is never replayed', () => {
  editBulk();
  rmSync(records, { recursive: true });
  expect(nx('run-many -t test').ran).toEqual([]);
  expect(selected()).toEqual([]);
  const doctor = json('doctor');
  expect(doctor).toMatchObject({ records: { testFiles: 3, holding: 3 }, targets: [{ recorded: 3 }] });
  expect(schemaErrors('doctor', doctor)).toEqual([]);
  rmSync(records, { recursive: true });
  expect(impact('record').ran).toEqual(['many', 'one', 'text']);
});

test('a test that read a variable with another value runs, and is not replayed', () => {
  editBulk();
  expect(nx('affected -t test', { SHOP: 'closed' })).toMatchObject({ status: 1, ran: ['one'] });
});

test('nx affected fails when it leaves out a test that was seen to read the changed file', () => {
  impact('record');
  expect(impact('doctor').output).toContain('(app:test) depends on data/a.txt');
  write({ 'data/a.txt': 'bad' });
  const { status, output } = nx('affected -t test');
  expect(status).toBe(1);
  expect(output).toContain('app/text.test.js (app:test) depends on data/a.txt');
});

test('shards with different records together run every test that fails, and their records merge', () => {
  const timings = JSON.parse(impact('timings').output);
  expect(schemaErrors('timings', timings)).toEqual([]);
  expect(Object.keys(timings.milliseconds)).toHaveLength(3);
  write({ 'timings.log': `\uFEFF${JSON.stringify(timings)}`, 'app/price.js': ['n > 1', 'n > 9'] });
  const first = impact('run --shard 1/2 --timings timings.log');
  const kept = scratchFolder();
  cpSync(records, kept, { recursive: true });
  rmSync(records, { recursive: true });
  const second = impact('run --shard 2/2 --timings timings.log');
  expect([...first.ran, ...second.ran].filter((name) => name !== 'text')).toEqual(['many', 'one']);
  cpSync(kept, records, { recursive: true });
  expect(json('select').targets[0]).toMatchObject({ selected: ['app/many.test.js'] });
  expect(json('why many.test.js').records).toMatchObject([{ state: 'failed' }]);
});

test("the check before a push uses the workspace's records in a scratch checkout, and adds to them", () => {
  const base = git('rev-parse', 'HEAD');
  impact('record');
  const pushed = commit({ 'app/price.js': ['n * 2', '2 * n'] });
  write({ 'app/price.js': ['return 3', 'return 4'] });
  const push = () => {
    const input = `refs/heads/main ${pushed} refs/heads/main ${base}\n`;
    const options = {
      cwd: root,
      input,
      encoding: 'utf8',
      env: cleanEnv({ NX_ISOLATE_PLUGINS: 'false' }),
    } as const;
    const { stdout, stderr } = spawnSync(process.execPath, [bin, 'hook', 'pre-push'], options);
    return stdout + stderr;
  };
  expect(push()).toMatch(/in a scratch checkout[^]*ran 1 of 3/);
  git('checkout', '.');
  expect(json(`select --base ${base}`).tests).toEqual([]);
});

test('a test that takes a secret from a copy of the variables is skipped while that has its value', () => {
  const copies = testThat('copy', `price(1) === 3 && { ...process.env }.SHOP_TOKEN !== 'x'`);
  write({ 'app/copy.test.js': usesPrice + copies });
  expect(nx('test app copy.test.js', { SHOP_TOKEN: 'a' }).ran).toEqual(['copy']);
  write({ 'app/price.js': ['2 * n', 'n + n + 0'] });
  const runs = ['a', 'b'].map((SHOP_TOKEN) => nx('affected -t test --skip-nx-cache', { SHOP_TOKEN }).ran);
  rmSync(join(root, 'app/copy.test.js'));
  expect(runs.map((ran) => ran.includes('copy'))).toEqual([false, true]);
});

test('timings that cannot be read are an error', () =>
  expect(impact('run --shard 1/2 --timings nx.json')).toMatchObject({
    status: 2,
    output: expect.stringContaining('write them with nx-impact timings'),
  }));

test('with the option off, nothing is recorded, and record says so', () => {
  rmSync(records, { recursive: true });
  write({ 'nx.json': ['"nx-impact"', '{ "plugin": "nx-impact", "options": { "record": false } }'] });
  expect(nx('test app').status).toBe(0);
  expect(existsSync(records)).toBe(false);
  expect(impact('record')).toMatchObject({ status: 2, output: expect.stringContaining('"record" is false') });
});

import { createNxWorkspace, jestProject, testThat, wiredNxJson } from '@nx-impact/testing/nx-commands';

const AFFECTED = 'affected -t test --output-style=static';
const reads = (path: string) =>
  `require('fs').readFileSync(__dirname + '/../${path}', 'utf8').includes('good')`;

// Nx reads no imports here, so it misses that `app` needs `math`.
const { nx, impact, write, reset, commit, git } = createNxWorkspace({
  'nx.json': wiredNxJson(),
  'data/rows.txt': 'good',
  ...jestProject('math'),
  'math/add.js': 'exports.add = (a, b) => a + b;',
  'math/add.test.js': testThat('add', `require('./add').add(2, 3) === 5`),
  ...jestProject('app'),
  'app/one.js': 'exports.one = () => 1;',
  'app/rows.test.js': testThat('rows', `require('./one').one() === 1 && ${reads('data/rows.txt')}`),
});
const start = git('rev-parse', 'HEAD');
afterEach(() => {
  git('reset', '--hard', start);
  reset();
});

test("a second cause outside a task's inputs is hashed by content", () => {
  write({ 'app/one.js': ['1', '0 + 1'], 'data/rows.txt': 'good too' });
  expect(nx(AFFECTED)).toMatchObject({ status: 0, ran: ['rows'] });
  expect(nx(AFFECTED)).toMatchObject({ status: 0, ran: [] });
  write({ 'data/rows.txt': 'bad' });
  expect(impact('run')).toMatchObject({ status: 1, ran: ['rows'] });
});

test('a cached target that cannot hash a cause does without the cache', () => {
  commit(jestProject('app', { test: { inputs: ['default'] } }));
  write({ 'data/rows.txt': 'good too' });
  expect(impact('run')).toMatchObject({ status: 0, ran: ['rows'] });
  write({ 'data/rows.txt': 'bad' });
  expect(impact('run')).toMatchObject({ status: 1, output: expect.stringContaining('cache is not used') });
});

test('a stale copy of inputs does without the cache, also after the change that made it stale', () => {
  const original = ['default', { env: 'REGION' }, 'impactSelection'];
  commit({
    'nx.json': wiredNxJson({}, { targetDefaults: { test: { cache: true, inputs: original } } }),
    ...jestProject('math', { test: { inputs: ['impactSelection', 'default'] } }),
  });
  write({ 'math/add.js': ['a + b', 'b + a'] });
  const warned = {
    status: 0,
    ran: expect.arrayContaining(['add']),
    output: expect.stringContaining('init copied for math:test'),
  };
  expect(nx(AFFECTED)).toMatchObject(warned);
  expect(impact('run')).toMatchObject(warned);
});

test('a test that Nx leaves out fails the command, until the line that doctor offers is added', () => {
  const offer = JSON.parse(impact('doctor --json').output).notes.at(-1);
  write({ 'data/rows.txt': 'bad' });
  const { status, ran, output } = nx(AFFECTED);
  expect([status, ran]).toEqual([1, []]);
  expect(output).toContain('app/rows.test.js (app:test) depends on data/rows.txt');
  expect(output).toContain(offer);
  expect(nx(`${AFFECTED} --exclude=ap*`).status).toBe(0);
  expect(nx(AFFECTED, { NX_IMPACT: 'shadow' }).status).toBe(0);

  const [, line = ''] = /"dependencies" of nx-impact in nx\.json: (.*)/.exec(offer) ?? [];
  commit({
    'data/rows.txt': 'good',
    'nx.json': wiredNxJson({ dependencies: [JSON.parse(line)] }),
    'app/idle.test.js': testThat('idle', 'true'),
  });
  write({ 'data/rows.txt': 'bad' });
  expect(nx(AFFECTED)).toMatchObject({ status: 1, ran: ['rows'] });
});

test('the line for a setting covers whole projects, and so the tests that they will gain', () => {
  commit({ '.browserslistrc': 'node 20', 'babel.config.json': '{}' });
  const [offer] = JSON.parse(impact('doctor --json').output).notes.slice(-1);
  expect(offer).toContain(
    '{ "tests": ["app/**", "math/**"], "paths": [".browserslistrc", "babel.config.json"] }',
  );
});

test('a target that the file extended by nx.json redefines runs whole', () => {
  const base = (zone: string) =>
    JSON.stringify({ targetDefaults: { test: { options: { env: { TZ: zone } } } } });
  commit({
    'nx.json': wiredNxJson({}, { extends: './base.json', targetDefaults: undefined }),
    'base.json': base('UTC'),
  });
  write({ 'base.json': base('Asia/Tokyo') });
  expect(impact('select --json').output).toContain('base.json may define differently');
});

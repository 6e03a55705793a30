import type { Files } from '@nx-impact/testing/repository';
import { check, describeScenario, type Scenario, selectFor } from '@nx-impact/testing/selection';
import { precisionCosts } from '../../../select/costs';

const installed = (name: string, code: string): Files => ({
  [`node_modules/${name}/package.json`]: JSON.stringify({ name, version: '1.0.0' }),
  [`node_modules/${name}/index.js`]: code,
});
const HEAD = `import fs from 'node:fs';\nimport { join } from 'node:path';\nimport { execFileSync, fork } from 'node:child_process';`;
const source = 'export const one = () => 111;';
const tested = (project: string): Files => ({
  [`${project}/one.ts`]: source,
  [`${project}/one.spec.ts`]: `import { one } from './one';\ntest('111', () => one());`,
});

/** `app` depends on `base`, and not on `other`. The test `user` has the code, and each `one.ts` has a test of its own. */
const scenario = (code: string, changed: string, more: Files = {}): Scenario => ({
  files: {
    ...{ ...tested('app'), ...tested('base'), ...tested('other') },
    ...installed('reader', `const fs = require('fs');\nmodule.exports = (name) => fs.readFileSync(name);`),
    ...installed('loader', 'module.exports = (name) => require(name);'),
    ...installed('client', `module.exports = (url) => require('http').get(url);`),
    ...installed('pad', `module.exports = (text) => ' ' + text;`),
    ...installed('in-house', `require('fs').readFileSync(__dirname + '/../../other/one.ts');`),
    ...{ 'app/README.md': '111', 'app/logo.png': '111', 'app/data.json': '111', 'app/plugin.js': '111' },
    ...{
      'other/data.json': '111',
      'texts/hello.txt': '111',
      '.gitignore': 'node_modules\n.nx\n.cache\n*.gen.json\n',
    },
    'app/user.spec.ts': `${HEAD}\n${code}`,
    'app/idle.spec.ts': `test('', () => 0);`,
    ...more,
  },
  change: { [changed]: ['111', '222'] },
  projects: [{ root: 'app', dependencies: ['base'] }, { root: 'base' }, { root: 'other' }],
});

async function selectsUser(given: Scenario): Promise<boolean> {
  const files = (await selectFor(given)).tests.map(({ file }) => file);
  if (!given.suite?.setupFiles) expect(files).not.toContain('app/idle.spec.ts');
  return files.includes('app/user.spec.ts');
}

const reads = `const read = (path) => fs.readFileSync(path);\n`;
const uses = (name: string, argument = `'a'`): string =>
  `import call from '${name}';\ntest('', () => call(${argument}));`;

test.each([
  [`${reads}test('', () => read('ONE.TS'.toLowerCase()));`, 'app/one.ts'],
  [`${reads}test('', (name) => read(name));`, 'base/one.ts'],
  [`${reads}test('', (name) => read(name));`, 'app/one.spec.ts'],
  [`${reads}test('', (name) => read(name));`, 'other/data.json'],
  [`${reads}test('', (name) => read(name));`, 'texts/hello.txt'],
  [`${reads}test('', (name) => read(['..', name, 'one.ts'].join('/')));`, 'other/one.ts'],
  [`${reads}test('', () => read(process.env.SOURCE));`, 'other/one.ts'],
  [`test('', (script) => execFileSync(process.execPath, [script]));`, 'base/one.ts'],
  [`test('', () => execFileSync('nx', ['build', 'other']));`, 'other/one.ts'],
  [`test('', (path) => import(join(process.cwd(), path)));`, 'app/one.ts'],
  [`test('', () => fs.readFileSync(join(__dirname, '.cache/a.txt')));`, 'app/one.ts'],
  [`test('', () => fs.readFileSync('schema.gen.json'));`, 'app/one.ts'],
  [`test('', () => fs.readdirSync(join(__dirname, '.cache')));`, 'base/one.ts'],
  [uses('reader'), 'app/README.md'],
  [uses('reader'), 'app/logo.png'],
  [uses('reader'), 'base/one.ts'],
  [uses('reader'), 'other/data.json'],
  [uses('reader'), 'texts/hello.txt'],
  [uses('reader', `'other/'`), 'other/one.ts'],
  [uses('in-house'), 'other/one.ts'],
  [uses('loader', `'./plugins'`), 'app/one.ts'],
  [`import 'reader';`, 'app/plugin.js'],
  [`test('', () => fetch('http://localhost:3333/api'));`, 'other/one.ts'],
  [`test('', () => new WebSocket(process.env.TARGET));`, 'other/one.ts'],
  [`import { connect } from 'node:net';\ntest('', () => connect(4000));`, 'other/one.ts'],
  [`import http from 'node:http';\ntest('', () => http.get({ port: 4000 }));`, 'other/one.ts'],
  [uses('client', '`http://127.0.0.1:${1}`'), 'other/one.ts'],
])('%s runs for %s', async (code, changed) => expect(await selectsUser(scenario(code, changed))).toBe(true));

test.each([
  [`${reads}test('', (name) => read(name));`, 'other/one.ts'],
  [`${reads}test('', (name) => process.env.FAST === '1' || read(name));`, 'other/one.ts'],
  [`${reads}test('', () => 0);`.replace('const', 'export const'), 'base/one.ts'],
  [`const data = JSON.parse(fs.readFileSync(join(__dirname, 'data.json')));`, 'app/one.ts'],
  [
    `import pad from 'pad';\ntest('', () => pad(fs.readFileSync(join(__dirname, 'data.json'))));`,
    'app/one.ts',
  ],
  [`test('', () => fork(join(__dirname, 'plugin.js')));`, 'app/one.ts'],
  [uses('pad'), 'app/data.json'],
  [uses('reader'), 'other/one.ts'],
  [uses('loader'), 'app/one.ts'],
  [`import 'reader';`, 'app/one.ts'],
  [`test('', () => fetch('https://example.com/api'));`, 'other/one.ts'],
  [uses('pad', `'http://localhost'`), 'other/one.ts'],
])('%s is skipped for %s', async (code, changed) =>
  expect(await selectsUser(scenario(code, changed))).toBe(false),
);

test('a config that is named by a bare string counts with its imports, for a test that can run it', async () => {
  const config = { 'lint.config.js': `import { one } from './other/one';\nexport default [one()];` };
  const naming = (name: string) => scenario(uses(name, `'lint.config.js'`), 'other/one.ts', config);
  expect(await selectsUser(naming('reader'))).toBe(true);
  expect(await selectsUser(naming('pad'))).toBe(false);
  const reading = `${reads}test('', () => read('lint.config.js'));`;
  expect(await selectsUser(scenario(reading, 'other/one.ts', config))).toBe(false);
});

test('an address may come from data', async () => {
  const code = `import settings from './settings.json';\ntest('', () => fetch(settings.api));`;
  const settings = { 'app/settings.json': '{ "api": "http://localhost:3333" }' };
  expect(await selectsUser(scenario(code, 'other/one.ts', settings))).toBe(true);
});

test('a file snapshot that a helper names is found from the test’s folder', async () => {
  const helper = {
    'base/golden.ts':
      'export const golden = (name) => expect(1).toMatchFileSnapshot(`./golden/${name}.txt`);',
  };
  const code = `import { golden } from '../base/golden';\ntest('', () => golden('a'));`;
  expect(
    await selectsUser(scenario(code, 'app/golden/a.txt', { ...helper, 'app/golden/a.txt': '111' })),
  ).toBe(true);
  expect(await selectsUser(scenario(code, 'app/data.json', helper))).toBe(false);
});

test('an upgrade counts for a test that starts a program, and not for one that reads files', async () => {
  const lock = (version: string): Files => ({
    'package-lock.json': JSON.stringify({
      lockfileVersion: 3,
      packages: { '': {}, 'node_modules/tool': { version } },
    }),
  });
  const upgrading = (code: string) => ({ ...scenario(code, '', lock('1.0.0')), change: lock('2.0.0') });
  expect(await selectsUser(upgrading(`test('', () => execFileSync('tool'));`))).toBe(true);
  expect(await selectsUser(upgrading(uses('reader')))).toBe(false);
});

describe('a library that a factory replaces', () => {
  const helper = {
    'base/read.ts': `import fs from 'node:fs';\nexport const read = (path) => fs.readFileSync(path);`,
  };
  const reading = `import { read } from '../base/read';\ntest('', (path) => read(path));\n`;
  const mock = `vi.mock('fs', () => ({ readFileSync: () => '' }));`;

  test.each([
    [mock, false],
    [`jest.mock('node:fs', () => ({}));`, false],
    [`jest.mock('fs', () => ({}));`, true],
    [`vi.mock('fs');`, true],
    [`vi.mock('fs', async (original) => ({ ...(await original()) }));`, true],
    [`jest.mock('node:fs', () => ({ ...jest.requireActual('node:fs') }));`, true],
    [`test('', () => { jest.mock('node:fs', () => ({})); });`, true],
    [`${mock}\nvi.unmock('fs');`, true],
    [`${mock}\nfork(join(__dirname, 'plugin.js'));`, true],
  ])('under %s, a read may reach the disk: %s', async (code, expected) =>
    expect(await selectsUser(scenario(reading + code, 'app/one.ts', helper))).toBe(expected),
  );

  test('is real for what an earlier setup file has loaded', async () => {
    const given = scenario(reading, 'app/one.ts', {
      ...helper,
      'mock.ts': mock,
      'early.ts': `import './base/read';`,
    });
    expect(await selectsUser({ ...given, suite: { setupFiles: ['mock.ts', 'early.ts'] } })).toBe(false);
    expect(await selectsUser({ ...given, suite: { setupFiles: ['early.ts', 'mock.ts'] } })).toBe(true);
  });
});

test('the reason and the costs name the library, and what shows that it reaches files', async () => {
  const given = scenario(uses('reader'), 'app/README.md');
  const note = 'uses reader, which can reach files (reader loads fs)';
  const { tests } = await selectFor(given);
  expect(tests.map(({ reason }) => reason.chain[1]?.note)).toEqual([note]);
  const { comparison, workspace, targets } = await describeScenario(given);
  expect(await precisionCosts(comparison.head, workspace, targets)).toMatchObject([
    { file: 'app/user.spec.ts', line: 5, message: expect.stringContaining(note), tests: 1 },
  ]);
});

describe('a member that no reachable code names', () => {
  const members = (code: string, library = ''): Scenario => ({
    files: {
      ...installed('kit', library),
      'line.ts': `class Line {\n  get total() { return 111; }\n}\nexport const line = () => new Line();\nexport const give = (to) => to.use(line());`,
      'namer.spec.ts': `test('', () => ({ total: 1 }));`,
      'user.spec.ts': `import { give, line } from './line';\nimport kit from 'kit';\ntest('', (key, rows) => { ${code} });`,
    },
    change: { 'line.ts': ['111', '222'] },
  });

  test.each([
    ['give(kit());', 'module.exports = () => ({ use: (it) => it.total });'],
    ['give(kit());', 'module.exports = (key) => ({ use: (it) => it[key] });'],
    [`line()['TOTAL'.toLowerCase()];`, ''],
    ['const value = line()[process.env.KEY];', ''],
    [`const read = (name) => line()[name]; read(key + rows);`, ''],
    [`expect([line()]).toHaveProperty('[0].total');`, ''],
    [`expect(line()).toHaveProperty(key.trim());`, ''],
  ])('counts for %s %s', (code, library) => check({ ...members(code, library), selects: ['user'] }));

  test.each([
    ['give(kit());', 'module.exports = () => ({ use: (it) => it.price });'],
    ['line(); rows[key];', ''],
    ['line(); for (let i = 0; i < 2; i++) rows[i].trim();', ''],
  ])('does not count for %s %s', (code, library) => check({ ...members(code, library), selects: [] }));

  test('is credited to the library that may call it', async () => {
    const { tests } = await selectFor(members('give(kit());', 'exports.use = (it, key) => it[key];'));
    expect(tests[0]?.reason.chain[1]?.note).toBe('has the member total, which kit may call by name');
  });
});

describe('comments and layout', () => {
  const lib = `export function fail() {\n  // first\n  throw new Error();\n}\nexport const rest = () => 0;\n`;
  const moves: [string, string] = ['export function', '\nexport function'];
  const rewords: [string, string] = ['first', 'second'];
  const elsewhere: [string, string] = ['=> 0;', '=> 0; // none'];

  test.each([
    ['try { fail(); } catch (error) { error.stack; }', moves, ['user']],
    ['try { fail(); } catch ({ stack }) { use(stack); }', moves, ['user']],
    ['try { fail(); } catch (error) { error.stack; }', elsewhere, []],
    ['fail.toString();', rewords, ['user']],
    ['`${fail}`;', rewords, ['user']],
    ['const text = (code) => String(code); text(fail);', rewords, ['user']],
    ['const text = (code) => code.toString(); text(fail);', moves, []],
    ['const text = (name) => `${name}`; text(fail());', rewords, []],
  ])('%s and %j select %j', (code, edit, selects) =>
    check({
      files: { 'lib.ts': lib, 'user.spec.ts': `import { fail } from './lib';\ntest('', () => { ${code} });` },
      change: { 'lib.ts': edit },
      selects,
    }),
  );

  test('count in a module that is read by its alias', () =>
    check({
      files: {
        'tsconfig.json': JSON.stringify({ compilerOptions: { paths: { '@ws/lib': ['./lib.ts'] } } }),
        'lib.ts': lib,
        'user.spec.ts': `${HEAD}\ntest('', () => fs.readFileSync(require.resolve('@ws/lib')));`,
      },
      change: { 'lib.ts': rewords },
      selects: ['user'],
    }));
});

import { EventEmitter } from 'node:events';
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { createRepository, scratchFolder, type Files } from '@nx-impact/testing/repository';
import { describeTargets, narrowable, suiteOf } from '@nx-impact/testing/test-targets';
import { changedVariable } from '../narrowing/environment';

/** A project whose config takes its glob from an expression, and counts how often it is loaded. */
function setUp(glob: string, files: Files = {}) {
  const log = join(scratchFolder(), 'log');
  writeFileSync(log, '');
  const repository = createRepository({
    'a/jest.config.js': `
      const fs = require('fs');
      fs.appendFileSync(${JSON.stringify(log)}, 'x');
      module.exports = { testMatch: ['<rootDir>/' + (${glob})], testPathIgnorePatterns: ['<rootDir>/old'] };`,
    'a/one.js': '',
    'a/two.js': '',
    ...files,
  });
  const tests = async (root = repository.root) =>
    suiteOf((await describeTargets(root, { a: { test: 'jest' } }))['a:test']).tests;
  return { ...repository, tests, loads: () => readFileSync(log, 'utf8').length };
}

test('a new test file, or another place for the workspace, needs no new probe', async () => {
  const { root, write, tests, loads } = setUp(`'*.spec.js'`, { 'a/old.spec.js': '' });
  expect(await tests()).toEqual([]);
  const once = loads();
  write({ 'a/new.spec.js': '' });
  expect(await tests()).toEqual(['a/new.spec.js']);
  const moved = join(scratchFolder(), '.dot', 'a (copy)');
  cpSync(root, moved, { recursive: true, verbatimSymlinks: true });
  expect(await tests(moved)).toEqual(['a/new.spec.js']);
  expect(loads()).toBe(once);
});

test('a workspace whose path has special characters finds its tests', async () => {
  const { root, tests } = setUp(`'o*.js'`, { 'a/old.js': '' });
  const moved = join(scratchFolder(), '.dot', 'é (1)+copy');
  cpSync(root, moved, { recursive: true, verbatimSymlinks: true });
  expect(await tests(moved)).toContain('a/one.js');
});

test('a file that the config read dates the answer, even if git ignores it, and the old answer is kept', async () => {
  const { write, tests, loads } = setUp(`fs.readFileSync('dist/glob', 'utf8')`, { 'a/dist/glob': 'one.js' });
  expect(await tests()).toEqual(['a/one.js']);
  write({ 'a/dist/glob': 'two.js' });
  expect(await tests()).toEqual(['a/two.js']);
  const twice = loads();
  write({ 'a/dist/glob': 'one.js' });
  expect(await tests()).toEqual(['a/one.js']);
  expect(loads()).toBe(twice);
});

test('a file that the config looked for, or a folder that it listed, dates the answer', async () => {
  const { write, tests } = setUp(`fs.existsSync('dist/flag') ? 'two.js' : fs.readdirSync('list')[0]`, {
    'a/list/x.js': '',
  });
  expect(await tests()).toEqual([]);
  write({ 'a/list/one.js': '' });
  expect(await tests()).toEqual(['a/one.js']);
  write({ 'a/dist/flag': '' });
  expect(await tests()).toEqual(['a/two.js']);
});

test('only a variable that the config read dates the answer, and its value is not stored', async () => {
  const { root, write, tests, loads } = setUp(`process.env.TOKEN ? 'two.js' : 'one.js'`);
  expect(await tests()).toEqual(['a/one.js']);
  const once = loads();
  process.env.UNRELATED = 'new';
  await tests();
  expect(loads()).toBe(once);
  write({ '.gitignore': 'node_modules\n*.local\n', '.env.test.local': '\uFEFFTOKEN=hunter2\r\n' });
  expect(await tests()).toEqual(['a/two.js']);
  const folder = join(root, '.nx/impact/jest');
  for (const file of readdirSync(folder))
    expect(readFileSync(join(folder, file), 'utf8')).not.toContain('hunter2');
});

test('a variable that a library reads for the config dates the answer, also if it finds it in a list', async () => {
  const { write, tests } = setUp(`require('settings').glob`);
  write({
    'a/node_modules/settings/index.js': `
      const listed = Object.keys(process.env).some((name) => name.startsWith('LISTED_'));
      exports.glob = listed ? '*o*.js' : (process.env.NAMED ?? 'one.js');`,
  });
  expect(await tests()).toEqual(['a/one.js']);
  process.env.NAMED = 'two.js';
  expect(await tests()).toEqual(['a/two.js']);
  process.env.LISTED_FLAG = 'on';
  expect(await tests()).toEqual(expect.arrayContaining(['a/one.js', 'a/two.js']));
});

test('a config that starts a process is asked every time', async () => {
  const { write, tests } = setUp(`require('child_process').execFileSync('cat', ['dist/glob'])`, {
    'a/dist/glob': 'one.js',
  });
  expect(await tests()).toEqual(['a/one.js']);
  write({ 'a/dist/glob': 'two.js' });
  expect(await tests()).toEqual(['a/two.js']);
});

test('a config that opens a connection is doubted', async () => {
  const server = createServer((socket) => socket.end()).listen(0, '127.0.0.1');
  await EventEmitter.once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const { root } = setUp(`(require('net').connect(${port}, '127.0.0.1').on('error', () => {}), 'one.js')`);
  const targets = await describeTargets(root, { a: { test: 'jest' } }).finally(() => server.close());
  expect(suiteOf(targets['a:test']).doubt).toBe('its config opens a connection');
});

test("a new project that the config's glob finds dates the answer", async () => {
  const { root, write } = createRepository({
    'a/jest.config.js': `module.exports = { projects: ['<rootDir>/parts/*'] };`,
    'a/parts/one/jest.config.js': 'module.exports = {};',
    'a/parts/two/jest.config.js': 'module.exports = {};',
  });
  const suites = async () =>
    narrowable((await describeTargets(root, { a: { test: 'jest' } }))['a:test']).suites;
  expect(await suites()).toHaveLength(2);
  write({ 'a/parts/new/jest.config.js': 'module.exports = {};' });
  expect(await suites()).toHaveLength(3);
});

test('a task is held to the variables that its config read, whatever the config and Nx then set', async () => {
  const { root } = setUp(`(process.env.ZONE ??= 'utc') + process.env.KIND + { ...process.env }.HOME`);
  Object.assign(process.env, { KIND: 'unit', NX_TUI: 'true' });
  const { assumedVariables } = narrowable((await describeTargets(root, { a: { test: 'jest' } }))['a:test']);
  const task = { ...process.env, ZONE: 'utc', NX_TUI: 'false', PATH: '/bin', TS_NODE_TRANSPILE_ONLY: '' };
  const changedBy = (env: NodeJS.ProcessEnv) => changedVariable(assumedVariables!, { ...task, ...env });
  expect(changedBy({})).toBeUndefined();
  expect(changedBy({ NODE_OPTIONS: '--max-old-space-size=4096' })).toBeUndefined();
  expect(changedBy({ NODE_OPTIONS: '--experimental-vm-modules' })).toBe('NODE_OPTIONS');
  expect(changedBy({ KIND: undefined })).toBe('KIND');
  expect(changedBy({ ZONE: 'cet' })).toBe('ZONE');
});

test('a cache that is truncated or cannot be written only costs time', async () => {
  const { root, tests } = setUp(`'one.js'`);
  await tests();
  const folder = join(root, '.nx/impact/jest');
  for (const file of readdirSync(folder)) writeFileSync(join(folder, file), '[{"request');
  expect(await tests()).toEqual(['a/one.js']);
  rmSync(folder, { recursive: true });
  writeFileSync(folder, '');
  expect(await tests()).toEqual(['a/one.js']);
});

test.each([
  ['a tracked file', 'a/glob'],
  ['an ignored file', 'a/dist/glob'],
])('an answer is not stored if %s was different while the config read it', async (_, path) => {
  const readDuringEdit = `((file) => {
    // Making a folder is no read, so this does not date the answer.
    const isFirstProbe = fs.mkdirSync(${JSON.stringify(join(scratchFolder(), 'once'))}, { recursive: true });
    if (isFirstProbe) process.isFirstProbe = true;
    if (!process.isFirstProbe) return fs.readFileSync(file, 'utf8');
    fs.writeFileSync(file, 'two.js');
    const glob = fs.readFileSync(file, 'utf8');
    fs.writeFileSync(file, 'one.js');
    return glob;
  })('../${path}')`;
  const { tests } = setUp(readDuringEdit, { [path]: 'one.js' });
  expect(await tests()).toEqual(['a/two.js']);
  expect(await tests()).toEqual(['a/one.js']);
});

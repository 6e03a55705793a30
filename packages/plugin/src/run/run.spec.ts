import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { logsRun } from '@nx-impact/testing/installed';
import { createNxWorkspace, jestProject, testThat, wiredNxJson } from '@nx-impact/testing/nx-commands';
import { bin, cleanEnv } from '@nx-impact/testing/repository';

const json = JSON.stringify;
const passes = (name: string) => testThat(name, 'true');
const checks = (file: string) => ({ command: `grep -q good ${file}` });

const { root, impact, write, reset, takeRuns } = createNxWorkspace({
  '.gitignore': 'node_modules\n.nx\n*.log\ncoverage\ndist\n*.made.test.js\n',
  'nx.json': wiredNxJson(),
  'lib/project.json': json({ name: 'lib', targets: { build: checks('lib/state.js') } }),
  'lib/state.js': '// good',
  ...jestProject('app', { test: { dependsOn: ['^build'] }, implicitDependencies: ['between'] }),
  'app/app.test.js': passes('app'),
  'between/project.json': json({ name: 'between', implicitDependencies: ['lib'] }),
  ...jestProject('own', { test: { dependsOn: ['build'] }, targets: { build: checks('own/state.js') } }),
  'own/state.js': '// good',
  'own/own.test.js': passes('own'),

  'tool/project.json': json({
    name: 'tool',
    targets: { build: { command: 'mkdir -p dist && cp tool/state dist' } },
  }),
  'tool/state': 'good',
  'shop/project.json': json({
    name: 'shop',
    targets: { e2e: { ...checks('dist/state'), dependsOn: [{ projects: ['tool'], target: 'build' }] } },
  }),

  ...jestProject('made', {
    test: { dependsOn: ['make'] },
    targets: {
      make: { command: 'cp made/template made/one.made.test.js', inputs: ['{projectRoot}/template'] },
    },
  }),
  'made/template': testThat('made', `require('./one').one() === 1`),
  'made/one.js': 'exports.one = () => 1;',
  'made/other.test.js': passes('other'),

  ...jestProject('last'),
  'last/last.test.js': passes('last'),
  ...jestProject('covered', {
    config: { collectCoverage: true, coverageThreshold: { global: { functions: 100 } } },
  }),
  'covered/one.js': 'exports.one = () => 1;',
  'covered/calls.test.js': testThat('calls', `require('./one').one() === 1`),
  'covered/loads.test.js': testThat('loads', `'one' in require('./one')`),

  'slow/project.json': json({ name: 'slow', targets: { wait: { command: 'node slow/wait.js' } } }),
  'slow/wait.js': `${logsRun('started')} console.log('waiting'); setTimeout(() => { ${logsRun('finished')} }, 30_000);`,
});
afterEach(reset);

const commandsOf = (flags = '') => impact(`run --dry-run${flags}`).output.match(/(?<=^nx run-many ).*/gm);

test('a prerequisite of an affected target runs though no test is selected, and the runner is not started', () => {
  write({ 'own/state.js': '// bad' });
  expect(commandsOf()).toEqual(['--targets=build --projects=own']);
  expect([commandsOf(' --shard 1/2'), commandsOf(' --shard 2/2')].flat().filter(Boolean)).toHaveLength(1);
  expect(commandsOf(' -- --exclude=own')).toBeNull();
  // The flag is meant for the runner, and must not reach the build.
  expect(commandsOf(' -- --ci')).toEqual(['--targets=test --projects=own --ci']);
});

test("a dependency's build is a prerequisite too, at any depth", () => {
  write({ 'lib/state.js': '// bad' });
  expect(impact('run -t test')).toMatchObject({ status: 1, ran: [] });
});

test('a failed prerequisite of a selected test exits with 1', () => {
  write({ 'own/state.js': '// bad', 'own/own.test.js': ['true', '!false'] });
  expect(impact('run -t test')).toMatchObject({ status: 1, ran: [] });
});

test("a whole target runs when it uses another project's outputs, and only then", () => {
  write({ 'last/notes.md': '' });
  expect(commandsOf()).toBeNull();
  write({ 'tool/state': 'bad' });
  expect(commandsOf()).toEqual(['--targets=e2e --projects=shop']);
});

test('a test that a prerequisite generates runs, and the known ones are still skipped', () => {
  write({ 'made/one.js': ['1', '2'] });
  expect(impact('run -t test')).toMatchObject({ status: 1, ran: ['made'] });
});

test('a target runs when its last test is deleted, or one that its coverage needs', () => {
  write({ 'last/last.test.js': null, 'covered/calls.test.js': null });
  expect(commandsOf()).toEqual(['--targets=test --projects=last,covered']);
});

test('a signal reaches Nx, and then ends the command', async () => {
  write({ 'slow/notes.md': '' });
  const args = [bin, 'run', '-t', 'wait', '--', '--output-style=stream'];
  const child = spawn(process.execPath, args, { cwd: root, env: cleanEnv() });
  child.stdout.on('data', (text: Buffer) => text.includes('waiting') && child.kill('SIGTERM'));
  child.stderr.resume();
  // Nx shares the streams, so they close only once it has ended too.
  expect(await once(child, 'close')).toEqual([null, 'SIGTERM']);
  expect(takeRuns()).toEqual(['started']);
});

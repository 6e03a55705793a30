import { execFile, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify, stripVTControlCharacters } from 'node:util';
import { createInstalledRepository, logsRun } from '@nx-impact/testing/installed';
import { bin, cleanEnv } from '@nx-impact/testing/repository';
import { nxScript } from './tasks/installed-nx';
import { SHARED_SELECTION_INPUT } from './wiring';

const nxJson = (options: object = {}) =>
  JSON.stringify({
    neverConnectToCloud: true,
    plugins: [{ plugin: 'nx-impact', options }],
    namedInputs: { impactSelection: SHARED_SELECTION_INPUT },
    targetDefaults: { test: { cache: true, inputs: ['default', '^default', 'impactSelection'] } },
  });

const spec = (name: string, from = './math') =>
  `const { ${name} } = require('${from}');\ntest('${name}', () => { ${logsRun(name)} expect(${name}(2, 2)).toBe(4); });`;
const jestConfig = `module.exports = { filter: 'nx-impact/jest', transform: {} };`;

/** `math` uses Nx's executor, and `app` a script. Nx reads no imports here, so it misses that `app` needs `math`. */
function createWorkspace() {
  const repository = createInstalledRepository({
    'package.json': '{ "name": "root", "workspaces": ["app"] }',
    'nx.json': nxJson(),
    'math/project.json': JSON.stringify({
      name: 'math',
      targets: { test: { executor: '@nx/jest:jest', options: { jestConfig: 'math/jest.config.js' } } },
    }),
    'math/jest.config.js': jestConfig,
    'math/math.js': [
      'add = (a, b) => a + b',
      'mul = (a, b) => a * b',
      'pow = (a, b) => a ** b',
      'sum = (a, b) => b + a',
    ]
      .map((line) => `exports.${line};\n`)
      .join(''),
    'math/add.test.js': spec('add'),
    'math/mul.test.js': spec('mul'),
    'math/pow.test.js': spec('pow'),
    'app/package.json': '{ "name": "app", "scripts": { "test": "jest" } }',
    'app/jest.config.js': jestConfig,
    'app/sum.test.js': spec('sum', '../math/math'),
  });
  const start =
    (script: string) =>
    (line: string, env: Record<string, string> = {}) => {
      const { status, stdout, stderr } = spawnSync(process.execPath, [script, ...line.split(' ')], {
        cwd: repository.root,
        encoding: 'utf8',
        env: cleanEnv(env),
      });
      return { status, output: stripVTControlCharacters(stdout + stderr), ran: repository.takeRuns() };
    };
  return { ...repository, nx: start(nxScript(repository.root)), impact: start(bin) };
}

test('nx affected runs only what can observe the change, and its pass is not replayed as a full one', () => {
  const { nx, write } = createWorkspace();
  write({ 'math/math.js': ['a + b', 'a + b + 0'] });
  const narrowed = nx('affected -t test --output-style=static');
  expect(narrowed).toMatchObject({ status: 0, ran: ['add'] });
  expect(narrowed.output).toContain('nx-impact: running 1 of 3 test files');
  expect(nx('test math')).toMatchObject({ status: 0, ran: ['add', 'mul', 'pow'] });

  // Full runs share their results, whichever command started them.
  const full = nx('affected -t test --files=math/jest.config.js --output-style=static');
  expect(full).toMatchObject({ status: 0, ran: [], output: expect.stringContaining('3 passed') });
});

test('under the daemon, each command is narrowed for its own base', () => {
  const { nx, commit, write } = createWorkspace();
  commit({ 'math/math.js': ['a * b', 'b * a'] });
  write({ 'math/math.js': ['a + b', 'a + b + 0'] });
  const daemon = { NX_DAEMON: 'true' };
  try {
    expect(nx('affected -t test', daemon).ran).toEqual(['add']);
    expect(nx('affected -t test', { ...daemon, NX_BASE: 'HEAD~1' }).ran).toEqual(['add', 'mul']);
    // The daemon keeps that NX_BASE, and the task notices that it is not the shell's.
    expect(nx('affected -t test', daemon).ran).toEqual(['add', 'mul', 'pow']);
  } finally {
    nx('daemon --stop', daemon);
  }
});

test('a config that the daemon loaded with a variable that the shell has dropped skips nothing', () => {
  const { nx, commit, write } = createWorkspace();
  commit({
    'math/setup.js': 'exports.ready = true;',
    'math/jest.config.js': ['{} }', `{}, setupFiles: process.env.BARE ? [] : ['./setup.js'] }`],
  });
  write({ 'math/setup.js': 'throw new Error();' });
  const daemon = { NX_DAEMON: 'true' };
  try {
    const command = 'affected -t test --base=main --skip-nx-cache --output-style=static';
    expect(nx(command, { ...daemon, BARE: '1' }).output).toContain('running 0 of 3 test files');
    expect(nx(command, daemon)).toMatchObject({
      status: 1,
      output: expect.stringContaining('analysed with another value of BARE'),
    });
  } finally {
    nx('daemon --stop', daemon);
  }
});

test('eight commands at once through the daemon each run what their own base needs', async () => {
  const { root, nx, commit } = createWorkspace();
  const names = [...'abcdefgh'];
  const source = (name: string) => [`math/${name}.js`, `exports.${name} = (a, b) => a + b;`];
  const tests = names.map((name) => [`math/${name}.test.js`, spec(name, `./${name}`)]);
  commit(Object.fromEntries([...names.map(source), ...tests]));
  for (const name of names.toReversed()) commit({ [`math/${name}.js`]: ['a + b', 'b + a'] });

  const daemon = { NX_DAEMON: 'true', NX_PLUGIN_NO_TIMEOUTS: 'true' };
  const ranWith = async (flags: string[], env: object) => {
    const args = [nxScript(root), 'affected', '-t', 'test', '--output-style=static', ...flags];
    const options = { cwd: root, env: cleanEnv({ ...daemon, ...env }) };
    const { stdout, stderr } = await promisify(execFile)(process.execPath, args, options);
    return stripVTControlCharacters(stdout + stderr)
      .match(/(?<=PASS +math\/)\w+/g)
      ?.sort();
  };
  try {
    nx('show projects', daemon);
    const runs = names.map((_, at) => ranWith([`--base=HEAD~${at + 1}`], {}));
    await Promise.allSettled(runs);
    const needed = names.map((_, at) => names.slice(0, at + 1));
    expect(await Promise.all(runs)).toEqual(needed);
    // In turn, because Nx 22.7 drops its graph when a client's variables differ, which can fail a request under way.
    // The daemon holds one NX_BASE at a time, so a command that gives its base that way may run more.
    for (const at of [1, 4]) {
      expect(await ranWith([], { NX_BASE: `HEAD~${at + 1}` })).toEqual(expect.arrayContaining(needed[at]));
    }
    expect(nx('daemon', daemon).output).toContain('currently running');
  } finally {
    nx('daemon --stop', daemon);
  }
});

test('a shard on which the parser failed cannot know the parts of the others, and runs them too', () => {
  const { impact, commit, write } = createWorkspace();
  commit({
    'math/deep.js': '['.repeat(50_000),
    'app/sum.test.js': ['test(', `require('../math/deep'); test(`],
  });
  write({ 'math/math.js': ['b + a', 'b - a'] });
  const { output } = impact('run --shard 1/2 --dry-run');
  expect(output).toContain('runs the whole selection, because the parser hung or failed on math/deep.js');
  expect(output).toContain('--projects=app\n');
});

test('a failing test that Nx overlooks fails the command, and is run by nx-impact run', () => {
  const { nx, impact, write } = createWorkspace();
  write({ 'math/math.js': ['b + a', 'b - a'] });
  // Nx accepts a target that no project has.
  const affected = nx('affected -t test unit-test --output-style=static');
  // The test that Nx leaves out cannot show that the file still loads, so one of the others does.
  expect(affected).toMatchObject({ status: 1, ran: ['add'] });
  expect(affected.output).toContain('running 1 of 3 test files');
  expect(affected.output).toContain('app/sum.test.js (app:test) depends on math/math.js');

  write({ 'math/math.js': ['a ** b', 'b ** a'] });
  expect(impact('run')).toMatchObject({ status: 1, ran: ['pow', 'sum'] });
  for (const command of ['run', 'select', 'why sum.test.js']) {
    expect(impact(`${command} -t tset`)).toMatchObject({
      status: 2,
      output: expect.stringContaining('"tset"'),
    });
  }
  expect(impact('run --shard 2/2 --dry-run -- --parallel=1').output).toContain(
    'nx run-many --targets=test --projects=math --parallel=1\n',
  );
});

test('an nx.json with allowPartialCoverage loads, and a consumer never gets partial coverage', () => {
  const { nx, commit, write } = createWorkspace();
  const report = {
    command: 'node app/report.js',
    cache: true,
    dependsOn: [{ projects: ['math'], target: 'test' }],
  };
  commit({
    'nx.json': nxJson({ allowPartialCoverage: true }),
    'math/project.json': ['"executor"', '"outputs":["{projectRoot}/coverage"],"executor"'],
    'app/project.json': JSON.stringify({ name: 'app', targets: { report } }),
    'app/report.js': logsRun('report'),
  });
  write({ 'math/math.js': ['a + b', 'a + b + 0'], 'app/notes.md': '' });
  const { ran, output } = nx('affected -t test report');
  expect(ran).toEqual(['add', 'mul', 'pow', 'report']);
  expect(output).toContain("app:report may read the task's outputs");
});

test('addMissingDependencies adds the edge that Nx lacks', () => {
  const { nx, write } = createWorkspace();
  write({ 'nx.json': nxJson({ addMissingDependencies: true }) });
  expect(JSON.parse(nx('show projects --affected --files=math/math.js --json').output).sort()).toEqual([
    'app',
    'math',
  ]);
});

test('when the analysis fails, everything runs, with a warning', () => {
  const { nx, commit } = createWorkspace();
  commit({ 'nx.json': nxJson({ shadwo: true }) });
  const { status, ran, output } = nx('affected -t test --files=math/add.test.js');
  expect([status, ran]).toEqual([0, ['add', 'mul', 'pow']]);
  expect(output).toMatch(/warning: Every test runs, because the analysis failed.*did you mean "shadow"/);
});

test('a full run in shadow mode reports the failure that a selection would have missed', () => {
  const { nx, commit, write, root } = createWorkspace();
  commit({ 'math/math.js': ['a * b', 'a / b'] });
  write({ 'math/math.js': ['a + b', 'a + b + 0'] });
  const { status, ran, output } = nx('run-many -t test -p math', { NX_IMPACT: 'shadow' });
  expect([status, ran]).toEqual([1, ['add', 'mul', 'pow']]);
  expect(output).toContain('shadow report over 1 task');
  expect(JSON.parse(readFileSync(join(root, '.nx/impact/shadow.json'), 'utf8'))).toMatchObject({
    schemaVersion: 1,
    files: 3,
    skippable: ['math/mul.test.js', 'math/pow.test.js'],
    missed: ['math/mul.test.js'],
  });
});

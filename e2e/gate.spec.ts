import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInstalledRepository, logsRun } from '@nx-impact/testing/installed';
import { bin, cleanEnv, projectRoot, scratchFolder } from '@nx-impact/testing/repository';

const spec = (name: string, result: number) => `const { ${name} } = require('./math');
  test('${name}', () => { ${logsRun(name)} expect(${name}(6, 3)).toBe(${result}); });`;
const cycle = { 'math/b.js': `const { a } = require('./a');\nexports.b = () => a();\n` };

function setUp() {
  const repository = createInstalledRepository({
    'package.json': '{ "name": "ws", "private": true }',
    'nx.json': '{ "defaultBase": "main", "plugins": ["nx-impact"] }',
    'math/project.json': JSON.stringify({
      name: 'math',
      targets: { test: { command: 'jest', options: { cwd: 'math' } } },
    }),
    'math/jest.config.js': `module.exports = { filter: 'nx-impact/jest', transform: {} };`,
    'math/math.js': 'exports.add = (a, b) => a + b;\nexports.divide = (a, b) => a / b;\n',
    'math/add.spec.js': spec('add', 9),
    'math/divide.spec.js': spec('divide', 2),
    'math/a.js': `const { b } = require('./b');\nexports.a = () => b();\n`,
    'math/b.js': 'exports.b = () => 1;\n',
  });
  const home = scratchFolder();
  symlinkSync(bin, join(home, 'nx-impact'));
  const env = cleanEnv({
    PATH: home + delimiter + process.env.PATH,
    NX_CACHE_DIRECTORY: join(home, 'cache'),
  });
  const run = (program: string, ...args: string[]) => {
    const { status, stdout, stderr } = spawnSync(program, args, {
      cwd: repository.root,
      env,
      encoding: 'utf8',
    });
    return { status, output: stdout + stderr, ran: repository.takeRuns() };
  };
  const nx = (...args: string[]) => run(join(projectRoot, 'node_modules/.bin/nx'), ...args);
  return { ...repository, run, nx };
}

const saying = (text: string) => expect.stringContaining(text);

test('a good push goes through, while a broken test and a new cycle are refused', () => {
  const { git, commit, write, cli, run } = setUp();
  const remote = scratchFolder();
  git('init', '--bare', remote);
  git('remote', 'add', 'origin', remote);
  git('push', 'origin', 'main');
  expect(cli(['hook', 'install']).status).toBe(0);
  const push = (refspec = 'main') => run('git', 'push', 'origin', refspec);

  const good = commit({ 'math/math.js': ['a + b', 'b + a'] });
  // With a stray note, the tests still run in the checkout, where they log that they ran.
  write({ 'notes.txt': 'later' });
  expect(push()).toEqual({
    status: 0,
    ran: ['add'],
    output: saying('the gate and the selected tests passed'),
  });

  commit(cycle);
  expect(push()).toEqual({ status: 1, ran: [], output: saying('closes a cycle of 2 files') });

  git('reset', '--hard', good);
  const broken = commit({ 'math/math.js': ['a / b', 'a * b'] });
  expect(push()).toEqual({ status: 1, ran: ['divide'], output: saying('the selected tests failed') });
  expect(git('-C', remote, 'rev-parse', 'main')).toBe(good);

  // A repair that is not committed must not carry the commit.
  write({ 'math/math.js': ['a * b', 'a / b + 0'] });
  expect(push()).toEqual({ status: 1, ran: [], output: saying('the selected tests failed') });

  // Nor does unfinished work hold up a good commit, though it keeps Nx from reading the checkout.
  git('reset', '--hard', good);
  const better = commit({ 'math/math.js': ['b + a', '0 + b + a'] });
  git('reset', '--hard', broken);
  write({ 'math/project.json': '{' });
  expect(push(`${better}:refs/heads/other`)).toMatchObject({
    status: 0,
    output: expect.stringMatching(/scratch checkout[^]*running 1 of 2 test files[^]*tests passed/),
  });
  expect(push(':other')).toEqual({ status: 0, ran: [], output: saying('it is being deleted') });
  expect(git('worktree', 'list').split('\n')).toHaveLength(1);

  // A remote that has nothing vouches for nothing.
  git('reset', '--hard', broken);
  git('update-ref', '-d', 'refs/remotes/origin/main');
  expect(push('main:first')).toMatchObject({ status: 1, ran: ['add', 'divide'] });
});

test('the gate and the review judge the base that they are given, from the command line and through Nx', () => {
  const { root, commit, cli, nx } = setUp();
  const clean = commit();
  const tangled = commit(cycle);
  commit({ 'math/math.js': ['a + b', 'b + a'] });

  expect(nx('affected', '-t', 'impact-gate', `--base=${tangled}`)).toMatchObject({
    status: 0,
    output: saying('gate passed'),
  });
  expect(nx('affected', '-t', 'impact-gate', '--base', clean)).toMatchObject({
    status: 1,
    output: saying('new-cycle'),
  });

  const review = cli(['review', '--base', clean, '--json', '--write', 'markdown=out/review.md']);
  expect(review.status).toBe(1);
  expect(JSON.parse(review.stdout)).toMatchObject({
    findings: [{ rule: 'new-cycle', file: 'math/b.js', line: 1 }],
    tests: { total: 2, selected: [{ file: 'math/add.spec.js' }] },
  });

  expect(nx('generate', 'nx-impact:ci-workflow').status).toBe(0);
  const [marker] = readFileSync(join(root, 'out/review.md'), 'utf8').split('\n');
  expect(readFileSync(join(root, '.github/workflows/nx-impact.yml'), 'utf8')).toContain(
    `startswith("${marker}")`,
  );

  expect(cli(['gate', '--base', 'nowhere'])).toMatchObject({
    status: 2,
    stderr: saying('Unknown ref nowhere'),
  });
});

import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { schemaErrors } from '@nx-impact/testing/output-schemas';
import { createRepository, scratchFolder } from '@nx-impact/testing/repository';
import { replayText } from '../reports/replay';

const project = (name: string) => ({
  [`${name}/project.json`]: JSON.stringify({
    name,
    targets: { test: { command: 'jest', options: { cwd: name } } },
  }),
  [`${name}/jest.config.js`]: 'module.exports = { transform: {} };',
  [`${name}/math.js`]: 'exports.add = (a, b) => a + b;\nexports.mul = (a, b) => a * b;\n',
  [`${name}/add.spec.js`]: `const { add } = require('./math');\ntest('add', () => add(1, 2));`,
  [`${name}/mul.spec.js`]: `const { mul } = require('./math');\ntest('mul', () => mul(1, 2));`,
});

// The workspace has not adopted nx-impact, which is not even among its packages.
const { root, git, commit, write, cli } = createRepository({
  'package.json': '{ "name": "root" }',
  'nx.json': '{}',
  ...project('a'),
  ...project('b'),
});

test('a history of one commit has nothing to replay', () =>
  expect(cli(['replay'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('commit a change first'),
  }));

test('replay compares each commit with Nx, owns up to one that fails, and leaves the checkout alone', () => {
  const edit = commit({ 'a/math.js': ['a + b', 'b + a'] });
  const broken = commit({ 'b/project.json': '{ "name": "a", "targets": ' });
  git('revert', '--no-edit', 'HEAD');
  git('switch', '--quiet', '--create', 'side');
  commit({ 'b/jest.config.js': ['{}', '{}, bail: 1'] });
  commit({ 'b/notes.md': 'Notes' });
  git('switch', '--quiet', 'main');
  git('merge', '--quiet', '--no-ff', '--message', '##[group]Merge', 'side');
  write({ 'a/math.js': ['a * b', 'b * a'] });
  const mark = join(scratchFolder(), 'hooked');
  writeFileSync(join(root, '.git/hooks/post-checkout'), `#!/bin/sh\ntouch ${mark}`, { mode: 0o755 });

  const { status, stdout, stderr } = cli(['replay', '--json'], { NX_ISOLATE_PLUGINS: 'false' });
  expect({ status, stderr }).toEqual({ status: 0, stderr: expect.stringContaining('[4/4]') });
  const report = JSON.parse(stdout);
  expect(schemaErrors('replay', report)).toEqual([]);
  expect(report.commits.map(({ counts }) => counts)).toEqual([
    { all: 4, nx: 2, selected: 2, beyondNx: 0 },
    { all: 4, nx: 2, selected: 2, beyondNx: 0 },
    { all: 4, nx: 2, selected: 1, beyondNx: 0 },
  ]);
  expect(report.commits[2].commit).toBe(edit);
  expect(report.failures).toMatchObject([
    { commit: broken, error: expect.stringContaining('project graph') },
  ]);
  expect(report.causes).toMatchObject([
    { kind: 'runner-config', detail: 'jest.config.js', commits: 1, testFiles: 2 },
    { kind: 'runner-config', detail: 'project.json', commits: 1, testFiles: 2 },
    { kind: 'uses', detail: null, commits: 1, testFiles: 1 },
  ]);

  const text = replayText(report);
  expect(text).toContain('alone     6 test files, on average 50.0% of all');
  expect(text).toContain('narrowed  5 test files, on average 41.7% of all');
  expect(text).toContain(`1 commit could not be replayed, such as ${broken.slice(0, 9)}`);
  expect(stdout + stderr).not.toContain('##[');

  expect(git('status', '--porcelain', '--ignored')).toBe('M a/math.js\n!! node_modules');
  expect(git('worktree', 'list').split('\n')).toHaveLength(1);
  expect(existsSync(mark)).toBe(false);
});

test.each([
  [['--head', 'nowhere'], 'There is no commit "nowhere"'],
  [['--commits', '1001'], 'from 1 to 1000'],
  [['--target', 'tset'], 'No project has a target named "tset"'],
])('replay %s is refused', (args, message) =>
  expect(cli(['replay', ...args], { NX_ISOLATE_PLUGINS: 'false' })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  }),
);

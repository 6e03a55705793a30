import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { schemaErrors } from '@nx-impact/testing/output-schemas';
import { scratchFolder } from '@nx-impact/testing/repository';
import { editedWorkspace, notVerified } from '@nx-impact/testing/verification';

const PROJECT = JSON.stringify({
  name: 'lib',
  targets: { test: { command: 'jest', options: { cwd: 'lib' } } },
});

const workspace = editedWorkspace({
  'lib/project.json': PROJECT,
  'lib/jest.config.json': JSON.stringify({ transform: {} }),
  'lib/greet.js': `\nexports.greet = (loud = false) => (loud ? «'Hi'→'@team <b>Hi</b>'» : '');`,
  'lib/secret.js': `exports.secret = () => btoa(process.env.NO_COLOR + «'card'→'card!'»);`,
  'lib/mask.js': `exports.mask = function (row) { return row[row.key].«trim→trimEnd»(); };`,
  'lib/mask.spec.js': `test('masks', () => void require('./mask').mask({ key: 'card', card: ' 4111' }));`,
});

test('a review gets a section and annotations, in which nothing that a test passed appears', () => {
  const folder = scratchFolder();
  const formats = ['json', 'markdown', 'sarif', 'gitlab'];
  const writes = formats.flatMap((format) => ['--write', `${format}=${join(folder, format)}`]);
  const { status, stdout } = workspace.cli([
    'review',
    '--base=main',
    '--verify',
    '--budget=1800',
    '--format=github',
    ...writes,
  ]);
  const [json, markdown, sarif, gitlab] = formats.map((format) => readFileSync(join(folder, format), 'utf8'));

  expect(status).toBe(0);
  expect(stdout).toMatch(/^::warning file=lib\/greet.js,line=2,title=nx-impact differs::.*greet\(true\)/m);
  expect(markdown).toContain('### 3 changed functions: 3 differs');
  expect(markdown).toContain('  - new: `returns "@team <b>Hi</b>"`');
  expect(markdown).toContain('The input comes from a test');
  expect(schemaErrors('gate', { ...JSON.parse(json), tests: undefined })).toEqual([]);
  expect(JSON.parse(json).functions[1].witness).toEqual({ source: 'captured', input: '', old: '', new: '' });
  expect(JSON.parse(json).functions[2].witness).toEqual({
    source: 'environment',
    input: '',
    old: '',
    new: '',
  });
  expect(JSON.parse(sarif).runs[0].results.map(({ ruleId }) => ruleId)).toEqual(Array(3).fill('differs'));
  expect(JSON.parse(gitlab).map(({ location }) => location.path)).toEqual([
    'lib/greet.js',
    'lib/mask.js',
    'lib/secret.js',
  ]);
  expect([stdout, json, markdown, sarif, gitlab].filter((report) => report.includes('card'))).toEqual([]);
}, 1_800_000);

test('--files narrows the comparison with the base, and what the budget leaves undone is not verified', () => {
  const { status, functions } = workspace.verify([
    '--files=lib/greet.js',
    '--budget=1',
    '--fail-on=not-verified',
  ]);
  expect(functions).toEqual({ greet: expect.objectContaining(notVerified('time-limit', '--budget')) });
  expect(status).toBe(1);
});

test('a verdict that cannot fail a change is refused', () => {
  const { status, stderr } = workspace.cli(['verify', '--fail-on=equivalent']);
  expect([status, stderr]).toEqual([2, expect.stringContaining('Give differs, not-verified or both.')]);
});

test('a review lists the changed functions that records show no test to run', () => {
  const { cli, git } = editedWorkspace({
    'nx.json': JSON.stringify({ plugins: ['nx-impact'] }),
    'lib/project.json': PROJECT.replace('jest', 'vitest run'),
    'lib/vitest.config.mjs': `import { nxImpact } from 'nx-impact/vitest';
      export default { plugins: [nxImpact()], test: { globals: true } };`,
    'lib/code.js': `export const total = (sale) => (sale ? discount() : 1);
      function discount() { return «1→2»; }
      export const called = () => «1→2»;
      export const behindCalled = () => «1→2»;
      «→export const added = () => 1;»`,
    'lib/total.spec.js': `import { total } from './code'; test('total', () => void total(false));`,
    'lib/called.spec.js': `import { called, behindCalled } from './code';
      test('called', () => void (called() > 1 && behindCalled()));`,
  });
  const unrun = () => {
    const report = JSON.parse(cli(['review', '--base=main', '--format=json']).stdout);
    expect(schemaErrors('gate', { ...report, tests: undefined })).toEqual([]);
    return report.unrunFunctions.map(({ id }) => id.split('#')[1]);
  };
  git('stash');
  expect(cli(['record'])).toMatchObject({ status: 0 });
  git('stash', 'pop');

  // The edit to `called` may well make its test run `behindCalled`.
  expect(unrun()).toEqual(['discount', 'added']);
  expect(cli(['review', '--base=main']).stdout).toContain('no recorded test runs\n  lib/code.js#discount\n');
}, 1_800_000);

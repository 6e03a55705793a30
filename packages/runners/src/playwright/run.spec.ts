import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createEndToEndWorkspace } from '@nx-impact/testing/end-to-end';
import { wiredNxJson } from '@nx-impact/testing/nx-commands';

const spec = (name: string, milliseconds = 500) =>
  `const { test } = require('@playwright/test');\ntest('${name}', () => new Promise((done) => setTimeout(done, ${milliseconds})));`;

const nxJson = (alwaysRun: string[] = []) =>
  wiredNxJson({ alwaysRun, ignore: ['nx.json'] }, { defaultBase: 'main' });

const { root, git, impact, judge, nx, pass, selects, write } = createEndToEndWorkspace({
  'nx.json': nxJson(),
  'e2e/project.json': JSON.stringify({
    name: 'e2e',
    targets: { e2e: { command: 'playwright test --project=members', options: { cwd: 'e2e' } } },
  }),
  'e2e/playwright.config.js': `module.exports = require('nx-impact/playwright').withNxImpact({
    outputDir: '../.nx/results',
    workers: 1,
    reporter: [['list'], ['junit', { outputFile: '../dist/junit.xml' }], ['blob', { outputDir: '../dist/blob' }],
      ['html', { outputFolder: '../dist/html' }], ['json', { outputFile: '../dist/results.json' }]],
    projects: [{ name: 'setup', testMatch: '*.setup.js' }, { name: 'members', dependencies: ['setup'] }],
  });`,
  'e2e/steps.js': `exports.unused = function () {\n  return 'unused';\n};`,
  'e2e/login.setup.js': `require('./steps.js');\n${spec('login', 0)}`,
  'e2e/cart.spec.js': spec('cart'),
  'e2e/order.spec.js': spec('order'),
});
const EDIT = { 'e2e/steps.js': [`'unused'`, `'idle'`] };
const affected = () => nx('affected -t e2e');
const report = () => readFileSync(join(root, 'dist/junit.xml'), 'utf8');

beforeAll(() => void pass('run e2e:e2e'));
afterEach(() => void git('checkout', '--quiet', '.'));

test('a new setup file runs the specs that were recorded without it', async () => {
  expect(await selects({ 'e2e/seed.setup.js': spec('seed') })).toEqual(['cart', 'login', 'order', 'seed']);
});

test('the witness is a spec, since a setup file has no atomized task', async () => {
  const { tests } = (await judge(EDIT)).selection;
  expect(tests.map(({ file }) => file)).toEqual([expect.stringMatching(/\.spec\.js$/)]);

  write(EDIT);
  expect(affected().output.match(/(?<=\] › )\w+/g)).toEqual(['login', expect.any(String)]);
});

test('a setup file that is selected alone runs, though the command names only a project that needs it', () => {
  write({ ...EDIT, 'nx.json': nxJson(['e2e/login.setup.js']) });
  expect(affected().output.match(/(?<=\] › )\w+/g)).toEqual(['login', 'cart']);
});

test('a run with nothing to do replaces the reports of the run before it', () => {
  expect(report()).toContain('cart.spec.js');
  write(EDIT);

  const { status, output } = affected();
  expect([status, output]).toEqual([0, expect.stringContaining('running 0 of 2 test files')]);
  expect(output).not.toContain('Error');
  expect(report()).toContain('tests="0"');
});

test('a spec that imports a skipped one fails, as it does in a full run', () => {
  write({ 'e2e/cart.spec.js': `require('./order.spec.js');\n${spec('cart')}` });

  const { status, output } = affected();
  expect(output).toContain('running 1 of 2 test files');
  expect([status, output]).toEqual([
    1,
    expect.stringContaining('should not import test file "order.spec.js"'),
  ]);
});

describe('with two edited specs and one that has a record,', () => {
  const specsIn = (output: string) => output.match(/(?<=\] › )(cart|order|refund)/g) ?? [];
  beforeEach(() => write({ 'e2e/order.spec.js': spec('order', 1), 'e2e/refund.spec.js': spec('refund', 1) }));
  afterEach(() => void git('clean', '--quiet', '-fd'));
  const UNRECORDED = { NX_IMPACT_RECORD: 'off' };

  test('shards together run the two, once each', () => {
    const runs = [1, 2].map((shard) => impact(`run -t e2e --shard ${shard}/2`, UNRECORDED));
    expect(runs.map(({ status }) => status)).toEqual([0, 0]);
    expect(runs.flatMap(({ output }) => specsIn(output)).sort()).toEqual(['order', 'refund']);
  });

  test('shadow mode runs all, and names the one that it would skip', () => {
    const { output } = pass('affected -t e2e', { ...UNRECORDED, NX_IMPACT: 'shadow' });
    expect(specsIn(output)).toEqual(['cart', 'order', 'refund']);
    const { skippable } = JSON.parse(readFileSync(join(root, '.nx/impact/shadow.json'), 'utf8'));
    expect(skippable).toContain('e2e/cart.spec.js');
    expect(skippable).not.toContain('e2e/order.spec.js');
  });
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createEndToEndWorkspace } from '@nx-impact/testing/end-to-end';

const spec = (name: string, milliseconds = 500) =>
  `const { test } = require('@playwright/test');\ntest('${name}', () => new Promise((done) => setTimeout(done, ${milliseconds})));`;

const { root, git, judge, nx, pass, selects, write } = createEndToEndWorkspace({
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

test('a setup file that is selected alone runs, though the command names only a project that needs it', async () => {
  const { tests } = (await judge(EDIT)).selection;
  expect(tests.map(({ file }) => file)).toEqual(['e2e/login.setup.js']);

  write(EDIT);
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

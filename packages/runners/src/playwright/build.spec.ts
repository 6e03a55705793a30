import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createEndToEndWorkspace, freePorts, playwrightConfig, visits } from '@nx-impact/testing/end-to-end';

const RATES = 'shop/rates.js';
const ALL = ['flag', 'rebate', 'tax'];
const VITE = 'node ../node_modules/vite/bin/vite.js';

const shop = (port: number) => ({
  'package.json': '{ "name": "root", "type": "module" }',
  'shop/project.json': JSON.stringify({
    name: 'shop',
    targets: {
      build: { command: `${VITE} build`, options: { cwd: 'shop' }, outputs: ['{projectRoot}/dist'] },
      preview: {
        command: `${VITE} preview`,
        options: { cwd: 'shop' },
        continuous: true,
        dependsOn: ['build'],
      },
    },
  }),
  'shop/vite.config.js': `import { keepSourceMaps } from 'nx-impact/playwright';
    export default { plugins: process.env.NO_MAPS ? [] : [keepSourceMaps()], build: {}, preview: { host: '127.0.0.1', port: ${port} } };`,
  'shop/index.html': '<output></output><script type="module" src="/main.js"></script>',
  [RATES]: `export function tax(cents) {\n  return cents / 10;\n}
    export function rebate(cents) {\n  return cents - 5;\n}
    export function isOpen() {\n  return true;\n}
    export function dropped() {\n  return 'dropped';\n}`,
  'shop/main.js': `import { isOpen, rebate, tax } from './rates.js';
    const show = (text) => (document.querySelector('output').textContent = text);
    const cents = () => Number(location.search.slice(1));
    function showTax() {
      show(tax(cents()));
    }
    const pages = {
      '/rebate': () => show(rebate(cents())),
      '/flag': () => show(isOpen() ? 'open' : 'closed'),
    };
    window.checks = [isOpen];
    if (location.pathname === '/tax') showTax();
    else pages[location.pathname]();`,
  'e2e/project.json': JSON.stringify({
    name: 'e2e',
    implicitDependencies: ['shop'],
    targets: { e2e: { command: 'playwright test', options: { cwd: 'e2e' }, dependsOn: ['shop:preview'] } },
  }),
  'e2e/playwright.config.js': playwrightConfig(
    port,
    `workers: 2, fullyParallel: true, globalSetup: './wait.js',
    projects: [{ name: 'chromium' }, { name: 'firefox', testMatch: 'plain.spec.js', use: { browserName: 'firefox' } }]`,
  ),
  'e2e/wait.js': `export default async () => {
    while (!(await fetch('http://127.0.0.1:${port}').catch(() => {}))) await new Promise((done) => setTimeout(done, 100));
  };`,
  'e2e/tax.spec.js': visits('/tax?100', '10'),
  'e2e/rebate.spec.js': visits('/rebate?100', '95'),
  'e2e/flag.spec.js': visits('/flag', 'open'),
  'e2e/plain.spec.js': `import { test } from '@playwright/test';\ntest('needs no browser', () => {});`,
});

let workspace;
const selects = async (change) => (await workspace.selects(change)).filter((name) => name !== 'plain');
beforeAll(async () => {
  workspace = createEndToEndWorkspace(shop(...(await freePorts(1))));
});

test('a build without source maps leaves no record that holds, and the reason names the remedy', async () => {
  workspace.pass('run e2e:e2e', { NO_MAPS: '1' });

  const { decisions } = await workspace.judge({ [RATES]: [`'dropped'`, `'gone'`] });
  const { decision, record } = decisions.find(({ file }) => file === 'e2e/tax.spec.js');
  expect(decision.runs).toBe(true);
  expect(record.why).toMatch(/has no source map.*build the app with source maps/);
});

describe('a minified build, which a continuous task serves to two workers,', () => {
  beforeAll(() => void workspace.pass('run e2e:e2e'));

  test('ships none of the source maps that were kept for the recorder', () => {
    expect(readdirSync(join(workspace.root, 'shop/dist/assets'))).toEqual([expect.stringMatching(/\.js$/)]);
  });

  test('is recorded by function', async () => {
    expect(await selects({ [RATES]: ['/ 10', '/ 5'] })).toEqual(['tax']);
    expect(await selects({ [RATES]: ['- 5', '- 6'] })).toEqual(['rebate']);
  });

  test('does not take a function for idle whose call the bundler has worked out', async () => {
    expect(await selects({ [RATES]: ['true', 'false'] })).toEqual(['flag']);
  });

  test('leaves a function that the bundler has dropped to the graph', async () => {
    expect(await selects({ [RATES]: [`'dropped'`, `'gone'`] })).toEqual(['witness']);
  });

  test('runs every spec after a change to its settings', async () => {
    expect(await selects({ 'shop/vite.config.js': ['build: {', 'build: { minify: false,'] })).toEqual(ALL);
  });

  test('is narrowed for Chromium, while a project for another browser runs', () => {
    workspace.commit({ [RATES]: ['cents - 5', '-5 + cents'] });

    const { output } = workspace.pass('affected -t e2e');
    const ran = output.match(/\[\w+\] › \w+/g).sort();
    expect(ran).toEqual(['[chromium] › rebate', '[firefox] › plain']);
  });
});

test('a narrowed run passes if the only file that is left holds no test', () => {
  workspace.git('checkout', '--quiet', 'main');
  workspace.commit({ 'e2e/plain.spec.js': null });
  workspace.git('checkout', '--quiet', '-b', 'empty');
  workspace.commit({ 'e2e/empty.spec.js': '// To be written.' });

  expect(workspace.pass('affected -t e2e').output).toContain('running 1 of 4 test files');
});

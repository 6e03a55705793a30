import { readdirSync } from 'node:fs';
import { extname, join } from 'node:path';
import { runTargetsOf } from '@nx-impact/plugin/tasks/run-targets';
import { createEndToEndWorkspace, freePorts, playwrightConfig, visits } from '@nx-impact/testing/end-to-end';

const RATES = 'shop/rates.js';
const ALL = ['flag', 'rebate', 'tax'];
const LOOSE = ['theme', 'icons', 'brand', 'badge', 'tokens', 'blog', 'palette', 'legal'];
const DROPPED = { [RATES]: [`'dropped'`, `'gone'`] };
const VITE = 'node ../node_modules/vite/bin/vite.js';

const shop = (port: number) => ({
  'package.json': '{ "name": "root", "type": "module" }',
  'tsconfig.base.json': JSON.stringify({ compilerOptions: { paths: { '@org/palette/*': ['./palette/*'] } } }),
  'shop/package.json': JSON.stringify({
    name: 'shop',
    type: 'module',
    scripts: { copy: 'cp ../legal/terms.txt dist' },
  }),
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
    import { readFileSync } from 'node:fs';
    const { paths } = JSON.parse(readFileSync('../tsconfig.base.json')).compilerOptions;
    const aliases = Object.entries(paths).map(([alias, [path]]) => [alias.slice(0, -2), new URL('.' + path.slice(0, -2), import.meta.url).pathname]);
    export default { plugins: process.env.NO_MAPS ? [] : [keepSourceMaps()], build: {}, publicDir: '../brand/public',
      resolve: { alias: { ...Object.fromEntries(aliases), '~badge': new URL('../badge', import.meta.url).pathname } }, preview: { host: '127.0.0.1', port: ${port} } };`,
  'shop/index.html':
    '<link rel="stylesheet" href="/shop.css"><output></output><script type="module" src="/main.js"></script>',
  'shop/shop.css': `@import '../theme/theme.css';\n@import '@org/palette/colours.css';`,
  'shop/rates.test.js': `import '../blog/blog.js';`,
  // Nx knows of no edge to any of these.
  ...Object.fromEntries(LOOSE.map((name) => [`${name}/project.json`, JSON.stringify({ name })])),
  'theme/theme.css': 'body { background: url(../icons/dot.svg); }',
  'icons/dot.svg': '<svg />',
  'palette/colours.css': 'html { color: black; }',
  'legal/terms.txt': 'None',
  'brand/public/robots.txt': 'Allow: /',
  'badge/badge.css': 'output { color: red; }',
  'tokens/tokens.js': 'export const GAP = 4;',
  'tokens/gap.txt': '4',
  'blog/blog.js': 'export const posts = [];',
  'blog/blog.css': 'p { margin: 0; }',
  [RATES]: `export function tax(cents) {\n  return cents / 10;\n}
    export function rebate(cents) {\n  return cents - 5;\n}
    export function isOpen() {\n  return true;\n}
    export function dropped() {\n  return 'dropped';\n}`,
  'shop/main.js': `import { isOpen, rebate, tax } from './rates.js';
    import { GAP } from '../tokens/tokens.js';
    import '~badge/badge.css';
    const show = (text) => (document.querySelector('output').textContent = text);
    const cents = () => Number(location.search.slice(1));
    function showTax() {
      show(tax(cents()));
    }
    const pages = {
      '/rebate': () => show(rebate(cents())),
      '/flag': () => show(isOpen() ? 'open' : 'closed'),
    };
    window.checks = [isOpen, GAP];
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

  const analysis = await workspace.judge(DROPPED);
  const { decision, record } = analysis.decisions.find(({ file }) => file === 'e2e/tax.spec.js');
  expect(decision.runs).toBe(true);
  expect(record.why).toMatch(/has no source map.*build the app with source maps/);
  const [{ remark }] = runTargetsOf(analysis, []);
  expect(remark).toMatch(/^e2e\/\w+\.spec\.js cannot be skipped, as it .*build the app with source maps/);
});

describe('a minified build, which a continuous task serves to two workers,', () => {
  beforeAll(() => void workspace.pass('run e2e:e2e'));

  test('ships none of the source maps that were kept for the recorder', () => {
    expect(readdirSync(join(workspace.root, 'shop/dist/assets')).map(extname).sort()).toEqual([
      '.css',
      '.js',
    ]);
  });

  test('is recorded by function', async () => {
    expect(await selects({ [RATES]: ['/ 10', '/ 5'] })).toEqual(['tax']);
    expect(await selects({ [RATES]: ['- 5', '- 6'] })).toEqual(['rebate']);
  });

  test('does not take a function for idle whose call the bundler has worked out', async () => {
    expect(await selects({ [RATES]: ['true', 'false'] })).toEqual(['flag']);
  });

  test('leaves a function that the bundler has dropped to the graph', async () => {
    expect(await selects(DROPPED)).toEqual(['witness']);
  });

  test('runs every spec after a change to its settings', async () => {
    expect(await selects({ 'shop/vite.config.js': ['build: {', 'build: { minify: false,'] })).toEqual(ALL);
  });

  test.each([
    ['a stylesheet that a stylesheet imports', { 'theme/theme.css': ['body', 'html'] }],
    ['an image that this names in turn', { 'icons/dot.svg': ['svg', 'svg hidden'] }],
    ['a folder that the build copies', { 'brand/public/robots.txt': ['Allow', 'Disallow'] }],
    ["a stylesheet behind the bundler's alias", { 'badge/badge.css': ['red', 'blue'] }],
    ["a stylesheet behind the workspace's alias", { 'palette/colours.css': ['black', 'white'] }],
    ['a file that a script copies', { 'legal/terms.txt': 'Some' }],
    ['a file beside a module that was inlined', { 'tokens/gap.txt': '5' }],
  ])('runs every spec after a change to %s, in a project that Nx has no edge to', async (_, change) => {
    expect(await selects(change)).toEqual(ALL);
  });

  test('runs every spec once the app imports from a project that it took nothing from', async () => {
    const importsBlog = { [RATES]: [`return 'dropped'`, `return import('../blog/blog.js')`] };
    expect(await selects(importsBlog)).toEqual(ALL);
  });

  test('does not depend on a project that only an edited unit test imports', async () => {
    const change = { ...DROPPED, 'shop/rates.test.js': [';', ';\n'], 'blog/blog.css': ['0', '1px'] };
    expect(await selects(change)).toEqual(['witness']);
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

  const { output } = workspace.pass('affected -t e2e');
  expect(output).toContain('running 1 of 4 test files');
  expect(output).toContain('e2e/empty.spec.js cannot be skipped, as it has no record');
});

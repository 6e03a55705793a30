import { createEndToEndWorkspace, freePorts, playwrightConfig, visits } from '@nx-impact/testing/end-to-end';

const RATES = 'money/rates.js';
const NAMES = [
  'tax',
  'logout',
  'before',
  'after',
  'farewell',
  'framed',
  'popped',
  'fee',
  'token',
  'greeting',
  'unused',
];
const ALL = [
  'close',
  'framed',
  'hurry',
  'leave',
  'login',
  'member',
  'navigate',
  'popup',
  'server',
  'stopped',
  'tax',
  'worker',
];
const edit = (name: string) => ({ [RATES]: [`'${name}'`, `'${name}!'`] });

const shop = (port: number, apiPort: number) => ({
  'package.json': '{ "name": "root", "type": "module" }',
  'money/project.json': '{ "name": "money" }',
  [RATES]: NAMES.map((name) => `export function ${name}() {\n  return '${name}';\n}\n`).join('\n'),
  'api/project.json': '{ "name": "api", "implicitDependencies": ["money"] }',
  'api/server.js': `import { createServer } from 'node:http';
    import { connect } from 'node:net';
    import { fee, logout, token } from '../money/rates.js';
    // This is what tsx does in each process that loads it.
    connect('./tsx-nobody/1.pipe').on('error', () => {});
    const routes = { '/api/fee': fee, '/api/token': token, '/api/logout': logout };
    createServer((request, response) => response.end(routes[request.url]?.())).listen(${apiPort}, '127.0.0.1');`,
  'api/start.js': `import { execSync } from 'node:child_process';\nexecSync('node server.js');`,
  'shop/project.json': '{ "name": "shop", "implicitDependencies": ["money"] }',
  'shop/vite.config.js': `export default { cacheDir: '../.nx/vite', server: { host: '127.0.0.1', port: ${port},
    proxy: { '/api': 'http://127.0.0.1:${apiPort}' } } };`,
  'shop/index.html':
    '<link rel="stylesheet" href="/shop.css"><button>Go</button><output></output><script type="module" src="/main.ts"></script>',
  'shop/shop.css': 'button { display: block; }',
  'shop/query.sql': 'select 1',
  'shop/spare.worker.js': 'postMessage(0);',
  'shop/types.ts': 'export type Text = string;',
  'shop/sum.worker.js': `function sum() {\n  return 'sum';\n}\nfunction idle() {\n  return 'idle';\n}\nonmessage = () => postMessage(sum());`,
  'shop/leave.js': `import { farewell } from '../money/rates.js';
    addEventListener('pagehide', () => (localStorage.text = farewell()));
    document.querySelector('output').textContent = 'ready';`,
  'shop/main.ts': `import { after, before, framed, greeting, popped, tax } from '../money/rates.js';
    import query from './query.sql?raw';
    import Spare from './spare.worker.js?worker';
    import type { Text } from './types';
    const show = (text: Text) => (document.querySelector('output').textContent = text);
    function navigate() {
      sessionStorage.text = before();
      location.href = '/stored';
    }
    function hurry() {
      sessionStorage.text = '';
      location.href = '/stored';
      sessionStorage.text += after();
    }
    function work(stops: boolean) {
      const worker = new Worker(new URL('./sum.worker.js', import.meta.url), { type: 'module' });
      worker.onmessage = ({ data }) => (stops && worker.terminate(), show(data));
      worker.postMessage(0);
    }
    onmessage = ({ data }) => show(data);
    const pages = {
      '/tax': () => show(tax()),
      '/greeting': () => show(greeting()),
      '/navigate': () => (document.querySelector('button').onclick = navigate),
      '/hurry': () => (document.querySelector('button').onclick = hurry),
      '/stored': () => show(sessionStorage.text),
      '/left': () => setInterval(() => show(localStorage.text), 50),
      '/spare': () => new Spare(),
      '/query': () => show(query),
      '/leave': () => import('./leave.js'),
      '/worker': () => work(false),
      '/stopped': () => work(true),
      '/framed': () => document.body.append(Object.assign(document.createElement('iframe'), { src: 'http://localhost:${port}/inner' })),
      '/inner': () => parent.postMessage(framed(), '*'),
      '/popup': () => open('/popped'),
      '/popped': () => (opener.postMessage(popped(), '*'), close()),
      '/server': async () => show(await (await fetch('/api/fee')).text()),
    };
    pages[location.pathname]?.();`,
  'e2e/project.json': JSON.stringify({
    name: 'e2e',
    implicitDependencies: ['shop', 'api'],
    targets: { e2e: { command: 'playwright test', options: { cwd: 'e2e' } } },
  }),
  'e2e/playwright.config.js': playwrightConfig(
    port,
    `workers: 1,
    metadata: { locale: process.env.SHOP_LOCALE },
    projects: [
      { name: 'setup', testMatch: 'login.spec.js' },
      { name: 'members', testMatch: 'member.spec.js', dependencies: ['setup'] },
      { name: 'guests', testIgnore: /(login|member).spec/ },
    ],
    webServer: [
      { command: 'node start.js', cwd: '../api', port: ${apiPort} },
      { command: 'node ../node_modules/vite/bin/vite.js', cwd: '../shop', port: ${port} },
    ]`,
  ),
  'e2e/fixtures.js': `import { test as base } from '@playwright/test';
    export { expect } from '@playwright/test';
    const ask = async (name) => (await fetch('http://127.0.0.1:${apiPort}/api/' + name)).text();
    const token = async ({}, use) => (await use(await ask('token')), await ask('logout'));
    export const test = base.extend({ token: [token, { scope: 'worker' }] });`,
  'e2e/steps.js': `export function press(page) {\n  return page.click('button');\n}\nexport function hover(page) {\n  return page.hover('a');\n}`,
  'e2e/probes.js': `export const readOutput = () => document.querySelector('output').textContent;`,
  'e2e/login.spec.js': visits('/greeting', 'greeting'),
  'e2e/member.spec.js': visits('/', ''),
  'e2e/framed.spec.js': visits('/framed', 'framed'),
  'e2e/leave.spec.js': visits(
    '/leave',
    'farewell',
    `await page.getByText('ready').waitFor(); await page.goto('/left');`,
  ),
  'e2e/close.spec.js': visits(
    '/leave',
    'farewell',
    `await page.getByText('ready').waitFor();
    const next = await page.context().newPage();
    await page.close({ runBeforeUnload: true });
    await (page = next).goto('/left');`,
  ),
  'e2e/navigate.spec.js': `import { press } from './steps.js';\n${visits('/navigate', 'before', 'await press(page);')}`,
  'e2e/hurry.spec.js': visits('/hurry', 'after', `await page.click('button');`),
  'e2e/popup.spec.js': visits('/popup', 'popped'),
  'e2e/server.spec.js': visits('/server', 'fee'),
  'e2e/stopped.spec.js': visits('/stopped', 'sum'),
  'e2e/tax.spec.js': visits('/tax', 'tax', '', './fixtures.js').replace('{ page }', '{ page, token }'),
  'e2e/worker.spec.js': `import { readOutput } from './probes.js';
    ${visits('/worker', 'sum', 'await page.evaluate(readOutput);', './fixtures.js').replace('{ page }', '{ page, token }')}`,
});

let workspace;
beforeAll(async () => {
  workspace = createEndToEndWorkspace(shop(...(await freePorts(2))));
  expect(await workspace.selects(edit('unused'))).toEqual(ALL);
  workspace.pass('run e2e:e2e');
});

// A pop-up shares its opener's counters, so all that those two pages load counts as having run.
test.each([
  ['one page', 'tax', ['popup', 'tax']],
  ['a page before it navigates', 'before', ['navigate', 'popup']],
  ['a page as it is left or closed', 'farewell', ['close', 'leave', 'popup']],
  ['a frame from another site', 'framed', ['framed', 'popup']],
  ['a pop-up that closes itself', 'popped', ['popup']],
  ['a server', 'fee', ['popup', 'server']],
  ["a worker's fixture, once for two files", 'token', ['popup', 'tax', 'worker']],
  ['a setup project', 'greeting', ['login', 'member', 'popup']],
])('a function that ran in %s selects the specs that it ran for', async (_, name, specs) => {
  expect((await workspace.selects(edit(name))).filter((spec) => spec !== 'hurry')).toEqual(specs);
});

// Whether the counts come in time is a race. If they do not, all that the page loaded counts as having run.
test('a function that a page runs after it has asked to navigate selects its spec', async () => {
  expect(await workspace.selects(edit('after'))).toEqual(['hurry', 'popup']);
});

test("what a server ran for the teardown of a worker's fixture counts for the worker's specs", async () => {
  expect(await workspace.selects(edit('logout'))).toEqual(expect.arrayContaining(['tax', 'worker']));
});

test('a web worker is recorded by function, or by module if the page has ended it', async () => {
  expect(await workspace.selects({ 'shop/sum.worker.js': [`'sum'`, `'total'`] })).toEqual([
    'stopped',
    'worker',
  ]);
  expect(await workspace.selects({ 'shop/sum.worker.js': [`'idle'`, `'lazy'`] })).toEqual(['stopped']);
});

test("a spec's helper counts where it ran, or where its text was sent to a page", async () => {
  expect(await workspace.selects({ 'e2e/steps.js': [`'button'`, `'form'`] })).toEqual(['navigate']);
  expect(await workspace.selects({ 'e2e/steps.js': [`'a'`, `'b'`] })).toEqual(['witness']);
  expect(await workspace.selects({ 'e2e/probes.js': ['textContent', 'title'] })).toEqual(['worker']);
});

test('an edit to a type runs one spec, so that the app is built', async () => {
  expect(await workspace.selects({ 'shop/types.ts': ['string', 'number'] })).toEqual(['witness']);
});

test.each([
  ['a stylesheet', { 'shop/shop.css': ['block', 'none'] }],
  ['a file that is imported as text', { 'shop/query.sql': ['1', '2'] }],
  ['a page', { 'shop/index.html': ['Go', 'Stop'] }],
  ['a build setting', { 'shop/vite.config.js': ['cacheDir', `base: '/', cacheDir`] }],
  ['a new module that nothing imports', { 'shop/pages/about.js': 'export default 1;' }],
  ['a new image', { 'shop/public/logo.svg': '<svg />' }],
])('%s cannot be placed, and runs every spec', async (_, change) => {
  expect(await workspace.selects(change)).toEqual(ALL);
});

test('a new module that an idle function uses is placed, and a new spec runs alone', async () => {
  const added = {
    'shop/extra.js': 'export const extra = () => 1;',
    'shop/sum.worker.js': [
      `function idle() {\n`,
      `import { extra } from './extra.js';\nfunction idle() {\n  extra();\n`,
    ],
  };
  expect(await workspace.selects(added)).toEqual(['stopped', 'worker']);
  expect(await workspace.selects({ 'e2e/added.spec.js': visits('/', '') })).toEqual(['added']);
});

test.each(['SHOP_LOCALE', 'VITE_FLAG'])(
  'another value of %s, which the config or a build reads, voids the records',
  async (name) => {
    process.env[name] = 'other';
    try {
      expect(await workspace.selects(edit('unused'))).toEqual(ALL);
    } finally {
      delete process.env[name];
    }
  },
);

test('nx affected runs the specs whose record no longer holds, with the setup, and then starts nothing', () => {
  workspace.commit({ 'e2e/member.spec.js': ['holds', 'still holds'] });

  const { output } = workspace.pass('affected -t e2e');
  expect(output).toContain('running 2 of 12 test files');
  expect(output.match(/\w+(?=\.spec\.js:)/g)).toEqual(['login', 'member']);

  const again = workspace.pass('affected -t e2e', { DEBUG: 'pw:webserver' });
  expect(again.output).toContain('running 0 of 12 test files');
  expect(again.output).not.toContain('WebServer');
});

import { createRepository } from '@nx-impact/testing/repository';
import { describeTargets, reasonOf } from '@nx-impact/testing/test-targets';

const { root } = createRepository({
  'a/playwright.config.ts': `import { devices } from '@playwright/test';
    import { folder } from './settings';
    export default { testDir: folder, use: { baseURL: process.env.BASE_URL }, globalSetup: './start.ts', projects: [
      { name: 'setup', testMatch: /\\.setup\\.ts$/ },
      { name: 'Chrome', dependencies: ['setup'], testIgnore: 'slow/**', use: devices['Desktop Chrome'] },
      { name: 'Safari', testMatch: '*.SPEC.ts', use: devices['Desktop Safari'] },
    ] };`,
  'a/settings.ts': `export const folder: string = './src';`,
  'a/start.ts': 'export default () => {};',
  'a/src/login.setup.ts': '',
  'a/src/cart.spec.ts': '',
  'a/src/páge (1).test.js': '',
  'a/src/slow/export.spec.ts': '',
  'a/src/cart.spec.ts-snapshots/cart.png': '',
  'a/outside.spec.ts': '',
});

let targets;
beforeAll(async () => {
  const executor = '@nx/playwright:playwright';
  targets = await describeTargets(root, {
    a: {
      all: 'playwright install && playwright test',
      some: 'playwright test cart --project chrome',
      executor: {
        executor,
        options: { config: 'a/playwright.config.ts', project: ['Safari'], skipInstall: true },
      },
      grep: 'playwright test --grep @smoke',
      line: 'playwright test cart.spec.ts:3',
      passedOn: 'playwright test -- cart.spec.ts:3',
      shard: 'playwright test --shard=1/2',
      ui: 'playwright test --ui',
      report: 'playwright show-report',
    },
  });
});

const testsOf = (name) =>
  targets[`a:${name}`].suites.map(({ tests }) => tests.map((test) => test.slice('a/src/'.length)));

test('each project is a suite of the files that Playwright would run', () => {
  expect(testsOf('all')).toEqual([
    ['login.setup.ts'],
    ['cart.spec.ts', 'páge (1).test.js'],
    ['cart.spec.ts', 'slow/export.spec.ts'],
  ]);
});

test('filters and names of projects apply, but not to the setup that those need', () => {
  expect(testsOf('some')).toEqual([['cart.spec.ts'], ['login.setup.ts']]);
  expect(testsOf('executor')).toEqual([['cart.spec.ts', 'slow/export.spec.ts']]);
});

test('a suite is end-to-end, knows its config, and says if its browser cannot be recorded', () => {
  const { suites, missingWiring } = targets['a:all'];

  expect(suites.map(({ endToEnd }) => endToEnd.unrecordable)).toEqual([
    undefined,
    undefined,
    expect.stringContaining('webkit'),
  ]);
  expect(suites[0].configFiles).toEqual(expect.arrayContaining(['a/playwright.config.ts', 'a/settings.ts']));
  expect(suites[0].toolModules).toEqual(['a/start.ts']);
  expect(missingWiring).toContain('withNxImpact()');
});

test('the variables that its own code reads are known, and not those that Playwright looks at', () => {
  expect(Object.keys(targets['a:all'].assumedVariables)).toEqual(['BASE_URL', 'PW_TEST_CONNECT_WS_ENDPOINT']);
});

test.each([
  ['grep', 'With --grep, a spec file does not run whole'],
  ['line', 'With cart.spec.ts:3,'],
  ['passedOn', 'With cart.spec.ts:3,'],
  ['shard', 'remove --shard'],
])('the target %s can only run whole', (name, reason) => {
  expect(reasonOf(targets[`a:${name}`])).toContain(reason);
});

test('a command that keeps running, or runs no tests, is no test target', () => {
  expect([targets['a:ui'], targets['a:report']]).toEqual([undefined, undefined]);
});

import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Snapshot } from '@nx-impact/core/model/snapshot';
import type { Target } from '@nx-impact/core/model/workspace';
import { scratchFolder } from '@nx-impact/testing/repository';
import { unwireConfigs, wireConfigs } from './edit-configs';

type Texts = Record<string, string>;

const command = (line: string) => ({ executor: 'nx:run-commands', options: { command: line, cwd: 'lib' } });

/** These files on disk, without the git processes that a real snapshot would start for each of the many shapes. */
function snapshotOf(contents: Record<string, string | Buffer>): Snapshot {
  const root = scratchFolder();
  for (const [path, content] of Object.entries(contents)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  const files = new Map(Object.keys(contents).map((path) => [path, { blob: '', mode: 'file' }]));
  return { root, files, read: (path) => contents[path]?.toString() } as Snapshot;
}

function wire(target: Partial<Target>, files: Snapshot) {
  const targets = { test: { options: {}, configurations: {}, workspaceInputs: [], ...target } as Target };
  return wireConfigs(
    [{ name: 'lib', root: 'lib', tags: [], dependencies: [], implicitDependencies: [], targets }],
    files,
  );
}

/** Checks the edits, that a second run adds nothing, and that unwiring restores every byte. */
function check(target: Partial<Target>, files: Texts, edited: Texts) {
  expect(wire(target, snapshotOf(files))).toEqual({
    targets: [{ project: 'lib', target: 'test' }],
    edits: edited,
    manual: [],
  });
  const wired = snapshotOf({ ...files, ...edited });
  expect(wire(target, wired)).toMatchObject({ edits: {}, manual: [] });
  const { edits, manual } = unwireConfigs(wired);
  expect(edits).toEqual(Object.fromEntries(Object.keys(edited).map((path) => [path, files[path] ?? null])));
  expect(manual).toEqual([]);
}

/** `«…»` marks what is added. Each shape is also tried as Windows saves it. */
function checkShape(runner: string, name: string, marked: string) {
  for (const text of [`${marked}\n`, `\uFEFF${marked}\n`.replaceAll('\n', '\r\n')]) {
    const [before, after] = [text.replace(/«[^»]*»/g, ''), text.replace(/[«»]/g, '')];
    check(command(runner), { [`lib/${name}`]: before }, { [`lib/${name}`]: after });
  }
}

const PLUGIN = `import { nxImpact } from 'nx-impact/vitest';\n`;
const WRAPPER = `import { withNxImpact } from 'nx-impact/vitest';\n`;

test.each([
  ['a plain object', `«${PLUGIN}»export default { «plugins: [nxImpact()], »test: {} };`],
  ['an empty list', `«${PLUGIN}»export default { root: '.', plugins: [«nxImpact()»] };`],
  [
    'a function, among sorted imports',
    `/// <reference types='vitest' />\nimport a from '@a/a'; // é😀\n«${PLUGIN}»import { defineConfig } from 'vite';\n` +
      `export default defineConfig(() => ({\n  plugins: [\n    a(), // first\n«    nxImpact(),\n»  ],\n}));`,
  ],
  [
    'an async function with a body',
    `«${PLUGIN}»export default defineConfig(async () => {\n  await ready();\n  return {\n«    plugins: [nxImpact()],\n»    // why\n    test: {},\n  };\n});`,
  ],
  [
    'mergeConfig',
    `«${PLUGIN}»export default mergeConfig(base, defineConfig({ «plugins: [nxImpact()], »test: {} }));`,
  ],
  [
    'a typed variable',
    `«${PLUGIN}»/** @type {Config} */\nconst config = { plugins: [a«, nxImpact()»] } satisfies Config;\nexport { config as default };`,
  ],
  [
    'CommonJS with double quotes and no semicolons',
    `"use strict"\n«const { nxImpact } = require("nx-impact/vitest")\n»module.exports = { «plugins: [nxImpact()], »test: {} }`,
  ],
  [
    'a factory',
    `«${WRAPPER}»import { unit } from '../x.js';\n\nexport default «withNxImpact(»unit('lib', {})«)»;`,
  ],
  ['a spread', `«${WRAPPER}»export default «withNxImpact(»{ ...base, test: {} }«)»;`],
  ['plugins from elsewhere', `«${WRAPPER}»export default «withNxImpact(»defineConfig({ plugins })«)»;`],
  ['two returns', `«${WRAPPER}»export default «withNxImpact(»() => { if (a) return {}; return {}; }«)»;`],
  [
    'a variable that is changed',
    `«${WRAPPER}»const c = {};\nc.plugins = [];\nexport default «withNxImpact(»c«)»;`,
  ],
  [
    'inline projects',
    `«${PLUGIN}»export default { «plugins: [nxImpact()], »test: { projects: [{ extends: true }, { «plugins: [nxImpact()], »test: {} }] } };`,
  ],
])('a Vitest config is wired and unwired: %s', (_, marked) =>
  checkShape('vitest run', 'vite.config.ts', marked),
);

test.each([
  ['jest.config.js', `module.exports = {\n«  filter: 'nx-impact/jest/record',\n»  // why\n  ...base,\n};`],
  [
    'jest.config.ts',
    `const config: Config = { «filter: "nx-impact/jest/record", »preset: "ts-jest" };\nexport default config;`,
  ],
  ['jest.config.cts', `export = async () => ({ «filter: 'nx-impact/jest/record', »projects: await all() });`],
  [
    'jest.config.mjs',
    `«import { withNxImpact } from 'nx-impact/jest/record';\n»export default «withNxImpact(»create({ bail: 1 })«)»;`,
  ],
  ['jest.config.json', `{\n  "bail": 1«,\n  "filter": "nx-impact/jest/record"»\n}`],
  ['package.json', `{\n  "jest": { "bail": 1«, "filter": "nx-impact/jest/record"» }\n}`],
  ['package.json', `{\n  "name": "lib"«,\n  "jest": { "filter": "nx-impact/jest/record" }»\n}`],
])('a Jest config is wired and unwired: %s', (name, marked) => checkShape('jest', name, marked));

test.each([
  `export default { preset: '../jest.preset.js' };`,
  `const config = { preset: '<rootDir>/../jest.preset.js' };\nmodule.exports = nextJest()(config);`,
])('a preset in the workspace is edited instead of the config: %s', (config) =>
  check(
    { executor: '@nx/jest:jest', options: { jestConfig: 'lib/jest.unit.ts' } },
    { 'lib/jest.unit.ts': config, 'jest.preset.js': `module.exports = { ...nxPreset };` },
    { 'jest.preset.js': `module.exports = { filter: 'nx-impact/jest/record', ...nxPreset };` },
  ),
);

test.each([
  ['jest.config.js', `module.exports = { filter: '<rootDir>/../tools/mine.js' };`],
  ['jest.config.js', `module.exports = { filter: require.resolve('../tools/mine') };`],
  ['package.json', `{ "jest": { "filter": "../tools/mine.js" } }`],
])("a filter of the user's own is wrapped instead of the config: %s, %s", (name, config) => {
  const own = '(paths) => ({ filtered: paths })';
  check(
    command('jest'),
    { [`lib/${name}`]: config, 'tools/mine.js': `module.exports = ${own};` },
    {
      'tools/mine.js': `const { withNxImpact } = require('nx-impact/jest/record');\nmodule.exports = withNxImpact(${own});`,
    },
  );
});

test.each([
  ['jest.config.js', `module.exports = { filter: 'ENTRY' };`],
  ['jest.config.mjs', `import { withNxImpact } from "ENTRY";\nexport default withNxImpact(create());`],
  ['package.json', `{ "jest": { "filter": "ENTRY" } }`],
])('wiring that only narrows gains recording, or is taken out alike: %s', (name, text) => {
  const [old, renewed] = ['nx-impact/jest', 'nx-impact/jest/record'].map((entry) => ({
    [`lib/${name}`]: text.replace('ENTRY', entry),
  }));
  expect(wire(command('jest'), snapshotOf(old)).edits).toEqual(renewed);
  expect(unwireConfigs(snapshotOf(old)).edits).toEqual(unwireConfigs(snapshotOf(renewed)).edits);
  expect(unwireConfigs(snapshotOf(old)).edits[`lib/${name}`]).not.toContain('nx-impact');
});

const BARE = `export default { test: {} };`;
const WIRED = `${PLUGIN}export default { plugins: [nxImpact()], test: {} };`;

test('only the configs that a target names are edited, in each of its configurations', () =>
  check(
    { ...command('npx vitest run -c unit.ts'), configurations: { ci: { command: 'vitest --config=ci.ts' } } },
    { 'lib/unit.ts': BARE, 'lib/ci.ts': BARE, 'lib/vitest.config.ts': BARE },
    { 'lib/unit.ts': WIRED, 'lib/ci.ts': WIRED },
  ));

test.each([
  ['4.1.0', '{ plugins: [nxImpact()], test: {} }'],
  ['5.0.0', '{ test: {} }'],
])('on Vitest %s, an inline project is wired only if it does not inherit the plugin', (version, wired) => {
  const files = snapshotOf({
    'node_modules/vitest/package.json': JSON.stringify({ name: 'vitest', version }),
    'lib/vitest.config.ts': 'export default { test: { projects: [{ test: {} }, { extends: false }] } };',
  });
  expect(wire(command('vitest'), files).edits['lib/vitest.config.ts']).toContain(
    `projects: [${wired}, { plugins: [nxImpact()], extends: false }]`,
  );
});

test("the configs of a workspace file's projects are edited", () =>
  check(
    command('vitest'),
    {
      'lib/vitest.config.ts': BARE,
      'lib/vitest.workspace.ts': `export default ['parts/*', '!parts/b'];`,
      'lib/parts/a/vite.config.ts': BARE,
      'lib/parts/b/vite.config.ts': BARE,
    },
    { 'lib/vitest.config.ts': WIRED, 'lib/parts/a/vite.config.ts': WIRED },
  ));

test('Vitest without a config gets one, which unwiring deletes', () =>
  check(
    command('vitest'),
    {},
    { 'lib/vitest.config.mjs': `${PLUGIN}\nexport default { plugins: [nxImpact()] };\n` },
  ));

test.each([
  ['jest', `module.exports = { filter: './mine.js' };`, 'a filter of its own'],
  ['jest', `module.exports = {`, 'a syntax error'],
  ['jest', `if (a) module.exports = {}; else module.exports = {};`, 'one plain statement'],
  ['vitest', `export { default } from './base';`, 'one plain statement'],
  ['vitest', `const config = make();\nexport { config as default };`, 'cannot be wrapped'],
  ['vitest', Buffer.from(`// caf\xe9\nexport default {};`, 'latin1'), 'UTF-8'],
])('a config that is not safe to edit is left to the user: %s, %s', (runner, content, reason) => {
  const path = `lib/${runner}.config.js`;
  const lines = expect.arrayContaining([expect.stringContaining(`nx-impact/${runner}`)]);
  const { edits, manual } = wire(command(runner), snapshotOf({ [path]: content }));
  expect(edits).toEqual({});
  expect(manual).toEqual([{ path, reason: expect.stringContaining(reason), lines }]);
});

test('a Playwright config is wrapped, and the Vite build that it is served keeps its source maps', () => {
  const playwright = `import { defineConfig } from '@playwright/test';\n«import { withNxImpact } from 'nx-impact/playwright';\n»
export default «withNxImpact(»defineConfig({ webServer: { command: 'vite preview' } })«)»;\n`;
  const vite = `«import { keepSourceMaps } from 'nx-impact/playwright';\n»export default { plugins: [react('a')«, keepSourceMaps()»] };\n`;
  const texts = (pattern: RegExp) => ({
    'lib/playwright.config.ts': playwright.replace(pattern, ''),
    'lib/vite.config.ts': vite.replace(pattern, ''),
  });
  check(command('playwright test'), texts(/«[^»]*»/g), texts(/[«»]/g));
});

test('a Vite config that says anything of source maps is left alone', () => {
  const files = snapshotOf({
    'lib/playwright.config.ts': `export default { webServer: { command: 'vite preview' } };`,
    'lib/vite.config.ts': 'export default { plugins: [], build: { sourcemap: false } };',
  });
  expect(Object.keys(wire(command('playwright test'), files).edits)).toEqual(['lib/playwright.config.ts']);
});

test('an import that the user still needs is not removed', () => {
  const wired = snapshotOf({ 'vite.config.ts': `${PLUGIN}export default { plugins: [ci && nxImpact()] };` });
  const { edits, manual } = unwireConfigs(wired);
  expect(edits).toEqual({});
  expect(manual).toMatchObject([{ path: 'vite.config.ts' }]);
});

import type { Config } from '@jest/types';
import { describedWorkspace } from '@nx-impact/testing/described-workspace';
import type { Files } from '@nx-impact/testing/repository';
import { reasonOf, suiteOf } from '@nx-impact/testing/test-targets';
import { checkSettings } from './settings';

const VALUE = 'exports.value = () => 1;\n';
const EDIT: [string, string] = ['1', '2'];
const uses = (specifier: string) => `require('${specifier}').value();\n`;
const docblock = (pragma: string) => `/**\r\n * ${pragma}\r\n */\r\n`;

/** A project with the tests `a` and `idle`. `settings` is the source of its config. */
function project(name: string, settings: string, files: Record<string, string> = {}): Files {
  const all = {
    'jest.config.js': `module.exports = { ${settings} };`,
    'a.spec.js': '',
    'idle.spec.js': '',
    ...files,
  };
  return Object.fromEntries(Object.entries(all).map(([path, text]) => [`${name}/${path}`, text]));
}

const files: Files = {
  'package.json': '{}',
  'parts/value.js': VALUE,
  'parts/preload.js': 'globalThis.ready = 1;\n',
  'parts/plugin.js': 'module.exports = () => ({});\n',
  'parts/jsx-runtime.js': VALUE,
  'parts/golden/first.snap': '1',
  'zone/package.json': '{ "name": "jest-environment-zone", "main": "index.js" }',
  'zone/index.js': 'module.exports = class { setup() { return 1; } };\n',
  'dual/package.json':
    '{ "name": "dual", "exports": { "browser": "./web.js", "edge": "./edge.js", "default": "./server.js" } }',
  'dual/web.js': VALUE,
  'dual/edge.js': VALUE,
  'dual/server.js': VALUE,
  'scripts/print.js': 'console.log(1);\n',
  ...project('runtime', `runtime: '../parts/value.js'`),
  ...project(
    'reported',
    `collectCoverage: true, coverageReporters: ['text', __dirname + '/../parts/value.js']`,
  ),
  ...project('comments', '', {
    'a.spec.js': docblock('@jest-environment zone'),
    'path.spec.js': docblock('@jest-environment <rootDir>/../parts/value.js'),
    'web.spec.js': `\uFEFF${docblock('@jest-environment jsdom')}${uses('dual')}`,
    'edge.spec.js': docblock('@jest-environment-options {"customExportConditions": ["edge"]}') + uses('dual'),
    'server.spec.js': uses('dual') + docblock('@jest-environment jsdom'),
  }),
  ...project('preloaded', ''),
  ...project('golden', `snapshotResolver: '../parts/value.js'`),
  ...project(
    'jsx',
    `transform: { x$: ['@swc/jest', { jsc: { transform: { react: { importSource: '../parts' } } } }] }`,
    {
      'a.spec.js': `require('./view.jsx');`,
      'view.jsx': 'exports.view = <p />;',
    },
  ),
  ...project('babel', '', { '.babelrc': '{ "plugins": ["../parts/plugin.js"] }', 'code.js': '// 1\n' }),
  ...project('transformed', `transform: { '\\\\.js$': '../parts/plugin.js' }`, { 'code.js': '// 1\n' }),
  ...project('assets', `transform: { '\\\\.(svg|css)$': '../parts/plugin.js' }`, { 'code.js': '// 1\n' }),
  ...project(
    'spawning',
    `globals: { id: String(require('child_process').execSync('node ../scripts/print.js')) }`,
  ),
  ...project(
    'stubbed',
    `setupFiles: ['camera/setup'], moduleNameMapper: { '^native-lens$': '<rootDir>/../parts/value.js' }`,
    {
      'node_modules/camera/package.json': '{ "name": "camera", "version": "1.0.0" }',
      'node_modules/camera/setup.js': uses('native-lens'),
    },
  ),
  ...project('haste', `haste: { hasteImplModulePath: __dirname + '/../parts/value.js' }`),
  ...project('preset', `preset: 'ts-jest/presets/default'`),
};

const tested = Object.keys(files).flatMap((path) => /^(\w+)\/jest\.config/.exec(path)?.[1] ?? []);
const { selectedIn, targetOf } = describedWorkspace(files, {
  ...{ parts: undefined, zone: undefined, dual: undefined },
  ...Object.fromEntries(tested.map((name) => [name, 'jest'])),
  preloaded: 'node --require ../parts/preload.js ../node_modules/jest/bin/jest.js',
});

const ALL = ['a', 'idle'];

test.each<[string, string, Files, string[]]>([
  ['a custom runtime', 'runtime', { 'parts/value.js': EDIT }, ALL],
  ['a custom reporter of coverage', 'reported', { 'parts/value.js': EDIT }, ALL],
  ['an environment that a docblock names', 'comments', { 'zone/index.js': EDIT }, ['a']],
  ['an environment that a docblock gives by its path', 'comments', { 'parts/value.js': EDIT }, ['path']],
  ["a browser environment's conditions", 'comments', { 'dual/web.js': EDIT }, ['web']],
  ["a docblock's own conditions", 'comments', { 'dual/edge.js': EDIT }, ['edge']],
  ['a comment that is not the first is no docblock', 'comments', { 'dual/server.js': EDIT }, ['server']],
  ['a script that Node preloads', 'preloaded', { 'parts/preload.js': EDIT }, ALL],
  ['a snapshot that is kept elsewhere', 'golden', { 'parts/golden/first.snap': null }, ALL],
  ['a stub that only an installed setup file imports', 'stubbed', { 'parts/value.js': EDIT }, ALL],
  ['a file that is not that stub', 'stubbed', { 'parts/preload.js': EDIT }, []],
  ['a snapshot resolver', 'golden', { 'parts/value.js': EDIT }, ALL],
  ["SWC's importSource", 'jsx', { 'parts/jsx-runtime.js': EDIT }, ['a']],
  ['a comment that a Babel plugin may turn into code', 'babel', { 'babel/code.js': EDIT }, ALL],
  ['a comment that a transformer may turn into code', 'transformed', { 'transformed/code.js': EDIT }, ALL],
  ['a transformer of assets leaves code alone', 'assets', { 'assets/code.js': EDIT }, []],
  ['a script that the config starts', 'spawning', { 'scripts/print.js': EDIT }, ALL],
  ['a project that such a config does not mention', 'spawning', { 'dual/web.js': EDIT }, []],
])('%s', async (_, name, change, expected) => expect(await selectedIn(name, change)).toEqual(expected));

test('a custom haste map can only run whole', () => expect(reasonOf(targetOf('haste'))).toContain('haste'));

test('only the config that starts a process is doubted for it', () => {
  expect(suiteOf(targetOf('spawning')).doubt).toBe('its config starts node');
  expect(suiteOf(targetOf('preset')).doubt).toBeUndefined();
});

// No installed Jest passes on a key that it does not know, so these stand for the settings of a later one.
test.each([
  [{ later: './later.js' }, {}, 'Jest setting "later"'],
  [{}, { later: './later.js' }, 'Jest setting "later"'],
  [{ haste: { later: './later.js' } }, {}, 'Jest haste setting "later"'],
])('a key that is not accounted for is refused: %j %j', (own, shared, message) => {
  const config = { haste: {}, rootDir: '.', ...own } as Config.ProjectConfig;
  expect(() => checkSettings(config, { bail: 0, ...shared } as Config.GlobalConfig)).toThrow(message);
});

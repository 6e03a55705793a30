import { describedWorkspace } from '@nx-impact/testing/described-workspace';
import type { Files } from '@nx-impact/testing/repository';
import { reasonOf, suiteOf } from '@nx-impact/testing/test-targets';

const VALUE = 'export const value = () => 1;\n';
const EDIT: [string, string] = ['1', '2'];
const uses = (specifier: string) => `import { value } from '${specifier}';\nvalue();\n`;

/** A project with the tests `a` and `idle`. `settings` is the source of its config. */
function project(name: string, settings: string, files: Record<string, string> = {}): Files {
  const all = {
    'vitest.config.js': `export default { ${settings} };`,
    'a.spec.js': '',
    'idle.spec.js': '',
    ...files,
  };
  return Object.fromEntries(Object.entries(all).map(([path, text]) => [`${name}/${path}`, text]));
}

const compiled = (name: string, options: string): Files =>
  project(name, '', {
    'vitest.config.js': `import compiler from '../parts/compiler.js';\nexport default { plugins: [compiler(${options})] };`,
  });

const files: Files = {
  'package.json': '{ "type": "module" }',
  'parts/value.js': VALUE,
  'parts/other.js': VALUE,
  'parts/preload.js': 'globalThis.ready = 1;\n',
  'parts/plugin.cjs': `module.exports = () => ({ postcssPlugin: 'v1' });\nmodule.exports.postcss = true;\n`,
  'parts/jsx-runtime.js': VALUE,
  'parts/_colors.scss': '$ink: 1;\n',
  'zone/package.json': '{ "name": "vitest-environment-zone", "main": "dist/index.js" }',
  'zone/src/index.js': 'export default { setup: () => 1 };\n',
  'dual/package.json': '{ "name": "dual", "exports": { "browser": "./web.js", "default": "./server.js" } }',
  'dual/web.js': VALUE,
  'dual/server.js': VALUE,
  ...project('forked', 'test: { poolOptions: { forks: { singleFork: true } } }', {
    'a.spec.js': uses('../parts/value.js'),
    'gone.spec.js': '',
  }),
  ...project('vm', `test: { pool: 'vmThreads' }`, { 'a.spec.js': uses('../parts/value.js') }),
  ...project(
    'pooled',
    `test: { poolMatchGlobs: [['**/a.*', 'threads']], poolOptions: { threads: { isolate: false } } }`,
  ),
  ...project('custom', `test: { poolMatchGlobs: [['**/a.*', './pool.js']] }`),
  ...project('unknown', `test: { laterSetting: './later.js' }`),
  ...project('globbed', `test: { environmentMatchGlobs: [['**/a.*', '../parts/value.js']] }`),
  ...project('comments', `resolve: { conditions: ['browser'] }`, {
    'a.spec.js': '// @vitest-environment zone\n',
    'web.spec.js': `// @vitest-environment jsdom\n${uses('dual')}`,
    'server.spec.js': uses('dual'),
  }),
  ...project('zoned', `test: { environment: 'zone' }`, { 'a.spec.js': uses('dual') }),
  ...project('flags', `test: { poolOptions: { forks: { execArgv: ['--import=../parts/preload.js'] } } }`),
  ...project('variable', ''),
  ...project('bare', `test: { setupFiles: ['../parts/preload'] }`),
  ...project('golden', `test: { resolveSnapshotPath: () => '../parts/golden.txt' }`),
  'parts/golden.txt': '// Vitest Snapshot v1\n',
  ...project(
    'styled',
    `css: { preprocessorOptions: { scss: { additionalData: '@use "../parts/colors";' } } }`,
    {
      'a.spec.js': `import './a.scss';`,
      'a.scss': '',
      '.postcssrc.json': '{ "plugins": { "../parts/plugin.cjs": {} } }',
    },
  ),
  ...project('injected', `esbuild: { jsxInject: 'import { value } from "../parts/value.js"' }`, {
    'tsconfig.json': '{ "compilerOptions": { "jsxImportSource": "../parts" } }',
    'a.spec.js': `import './view.jsx';`,
    'view.jsx': 'export const view = <p />;',
  }),
  ...project(
    'plugged',
    `plugins: [{ name: 'mine', transform: (code) => 'import "../parts/value.js";' + code }]`,
    {
      'types.ts': 'export type Count = 1;',
    },
  ),
  ...project('triggered', `test: { forceRerunTriggers: ['**/*.sql', '../parts/*.csv'] }`, {
    'schema.sql': '1',
  }),
  'parts/rates.csv': '1',
  'parts/compiler.js': `export default () => ({ name: 'vite:compiler', transform() {} });`,
  ...compiled('defaults', ''),
  ...compiled('same', ''),
  ...compiled('tuned', '{ decorators: true }'),
  ...project('paths', '', {
    'vitest.config.js': `import paths from 'vite-tsconfig-paths';\nexport default { plugins: [paths({ projects: ['tsconfig.unit.json'] })] };`,
    'tsconfig.json': '{ "compilerOptions": { "paths": { "it": ["../parts/other.js"] } } }',
    'tsconfig.unit.json': '{ "compilerOptions": { "paths": { "it": ["../parts/value.js"] } } }',
    'a.spec.js': uses('it'),
  }),
};

const tested = Object.keys(files).flatMap((path) => /^(\w+)\/vitest\.config/.exec(path)?.[1] ?? []);
const { selectedIn, targetOf } = describedWorkspace(files, {
  ...{ parts: undefined, zone: undefined, dual: undefined },
  ...Object.fromEntries(tested.map((name) => [name, 'vitest run'])),
  variable: 'NODE_OPTIONS="--import ../parts/preload.js" vitest run',
});

const ALL = ['a', 'idle'];

test.each<[string, string, Files, string[]]>([
  ['files in one process run together', 'forked', { 'parts/value.js': EDIT }, ['a', 'gone', 'idle']],
  ['or not at all', 'forked', { 'parts/other.js': EDIT }, []],
  ['and run when one of them goes', 'forked', { 'forked/gone.spec.js': null }, ALL],
  ['a VM pool shares its variables', 'vm', { 'parts/value.js': EDIT }, ALL],
  ['an environment that a glob chooses', 'globbed', { 'parts/value.js': EDIT }, ['a']],
  ['an environment that a comment names', 'comments', { 'zone/src/index.js': EDIT }, ['a']],
  ['the entry point of an environment', 'comments', { 'zone/package.json': ['index', 'other'] }, ['a']],
  ["a browser environment's conditions", 'comments', { 'dual/web.js': EDIT }, ['web']],
  ["the config's conditions", 'comments', { 'dual/server.js': EDIT }, ['server']],
  ['an environment that a workspace package provides', 'zoned', { 'zone/src/index.js': EDIT }, ALL],
  ['a custom environment may have any conditions', 'zoned', { 'dual/web.js': EDIT }, ['a']],
  ['a script in execArgv', 'flags', { 'parts/preload.js': EDIT }, ALL],
  ['a script in NODE_OPTIONS', 'variable', { 'parts/preload.js': EDIT }, ALL],
  ['a setup file without its extension', 'bare', { 'parts/preload.js': EDIT }, ALL],
  ['a snapshot that is kept elsewhere', 'golden', { 'parts/golden.txt': ['\n', '\nexports.a = 1;'] }, ALL],
  ['other data is no snapshot', 'golden', { 'parts/notes.txt': 'a' }, []],
  ["a PostCSS config's plugin", 'styled', { 'parts/plugin.cjs': EDIT }, ALL],
  ['a PostCSS config further up', 'flags', { '.postcssrc.yml': 'plugins: {}' }, ALL],
  ['a stylesheet in additionalData', 'styled', { 'parts/_colors.scss': EDIT }, ['a']],
  ['an import in jsxInject', 'injected', { 'parts/value.js': EDIT }, ['a']],
  ["a tsconfig's jsxImportSource", 'injected', { 'parts/jsx-runtime.js': EDIT }, ['a']],
  ['an import that a plugin adds', 'plugged', { 'parts/value.js': EDIT }, ALL],
  ['a type that a plugin may turn into code', 'plugged', { 'plugged/types.ts': EDIT }, ALL],
  ["a project that a plugin's config does not mention", 'plugged', { 'dual/web.js': EDIT }, []],
  ['a file in forceRerunTriggers', 'triggered', { 'triggered/schema.sql': EDIT }, ALL],
  ['one that is deleted', 'triggered', { 'triggered/schema.sql': null }, ALL],
  ['one in another project', 'triggered', { 'parts/rates.csv': EDIT }, ALL],
  ['a deleted file that matches no trigger', 'triggered', { 'parts/other.js': null }, []],
  ['the projects of vite-tsconfig-paths', 'paths', { 'parts/value.js': EDIT }, ['a']],
  ['a tsconfig that is not among those projects', 'paths', { 'parts/other.js': EDIT }, []],
])('%s', async (_, name, change, expected) => expect(await selectedIn(name, change)).toEqual(expected));

test.each([
  ['pooled', 'not isolated'],
  ['custom', 'custom Vitest pool'],
  ['unknown', 'setting "laterSetting" is unknown'],
])('%s can only run whole', (name, reason) => expect(reasonOf(targetOf(name))).toContain(reason));

test('a plain config is not doubted', () => expect(suiteOf(targetOf('flags')).doubt).toBeUndefined());

test("a plugin that is named like Vite's own compiles alike only without options", () => {
  const transformsIn = (name: string) => suiteOf(targetOf(name)).modules?.transforms;
  expect(transformsIn('same')).toEqual(transformsIn('defaults'));
  expect(transformsIn('tuned')).not.toEqual(transformsIn('defaults'));
});

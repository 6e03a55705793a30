import type { Alias } from '../../../model/resolution';
import type { Files } from '@nx-impact/testing/repository';
import { check, JEST_LIKE } from '@nx-impact/testing/selection';

const VALUE = 'export const value = () => 1;\n';
const EDIT: [string, string] = ['1', '2'];
const ALIAS: Alias = {
  pattern: '^@theme(?=/|$)',
  flags: '',
  replacements: ['<root>/theme'],
  replaces: 'match',
};

/** `app` has the tests `a` and `idle`, and Nx knows of no edge from it to `theme`. */
function checkApp(files: Files, change: Files, selects: string[], aliases = [ALIAS]) {
  return check({
    files: { 'app/idle.spec.ts': '', ...files },
    change,
    selects,
    projects: [{ root: 'app' }, { root: 'theme' }],
    modules: { resolution: { ...JEST_LIKE.resolution, importsAreRequires: false, aliases } },
  });
}

describe('a stylesheet depends on what it names in another project', () => {
  test.each([
    ['a.css', `@import url(../theme/ink.css) screen;`, 'ink.css'],
    ['a.css', `@import "@theme/ink.css";`, 'ink.css'],
    ['a.css', `.a { background: url("../theme/ink.svg#mark"); }`, 'ink.svg'],
    ['a.module.css', `.a { composes: ink from '../theme/ink.css'; }`, 'ink.css'],
    ['a.scss', `@use '@theme/ink' as *;`, '_ink.scss'],
    ['a.scss', `@import 'first',\r\n  '../theme/ink';`, 'ink/_index.scss'],
    ['a.scss', `@forward 'on/load-path';`, 'styles/on/_load-path.scss'],
    ['a.sass', `@import ../theme/ink\n.a\n  color: red`, 'ink.sass'],
    ['a.less', `@import (reference) "@{folder}/ink";`, 'ink.less'],
    ['A.vue', `<template><p /></template>\n<style lang="scss">@use '../theme/ink';</style>`, 'ink.scss'],
  ])('%s with %s', (name, text, target) =>
    checkApp(
      { 'app/a.spec.ts': `import './${name}';`, [`app/${name}`]: text, [`theme/${target}`]: '1' },
      { [`theme/${target}`]: EDIT },
      ['a'],
    ),
  );

  const chain = {
    'app/a.spec.ts': `import './a.css';`,
    'app/a.css': `@import '../theme/all.css';`,
    'theme/all.css': `@import './ink.css'; @import './all.css'; @plugin './plugin.js';`,
    'theme/ink.css': '1',
    'theme/unused.css': '1',
    'theme/plugin.js': VALUE,
  };
  test.each<[string, Files, string[]]>([
    ['through another', { 'theme/ink.css': EDIT }, ['a']],
    ['when that goes', { 'theme/ink.css': null }, ['a']],
    ['as a plugin', { 'theme/plugin.js': EDIT }, ['a']],
  ])('%s', (_, change, selects) => checkApp(chain, change, selects));

  test('and on nothing else', () =>
    checkApp({ ...chain, 'theme/all.css': `@import './ink.css';` }, { 'theme/unused.css': EDIT }, []));
});

describe('a glob finds its files', () => {
  const loading = (call: string): Files => ({
    'app/a.spec.ts': `test('a', () => ${call});`,
    'app/tsconfig.json': '{ "compilerOptions": { "paths": { "~/*": ["../theme/*"] } } }',
    'theme/package.json': '{ "name": "theme", "exports": { "./all/*": "./rules/*" } }',
    'theme/rules/x1.ts': VALUE,
    'theme/other.ts': VALUE,
  });
  test.each([
    `import.meta.glob('@theme/rules/*.ts')`,
    `import.meta.glob(['~/rules/**', '!**/old'])`,
    `import.meta.glob('theme/all/*.ts')`,
    `import.meta.glob('../theme/rules/[a-z]?.ts')`,
    `import.meta.glob('../theme/@(rules|+(a|b))/x{0..3}.ts')`,
    `import.meta.glob('./*.ts', { base: '../theme/rules' })`,
    'import(`@theme/rules/${name}.ts`)',
  ])('%s', (call) => checkApp(loading(call), { 'theme/rules/x1.ts': EDIT }, ['a']));

  test.each<[string, Files, string[]]>([
    ['one that is new', { 'theme/rules/y.ts': VALUE }, ['a']],
    ['the last one that goes', { 'theme/rules/x1.ts': null }, ['a']],
    ['and no other', { 'theme/other.ts': EDIT }, []],
  ])('%s', (_, change, selects) =>
    checkApp(loading(`import.meta.glob('@theme/rules/*.ts')`), change, selects),
  );
});

describe("a bundler's entry map", () => {
  const built = (config: Files): Files => ({
    'app/a.spec.ts': `import { value } from 'theme';\ntest('a', () => value());`,
    'theme/package.json': '{ "name": "theme", "main": "dist/index.js" }',
    'theme/src/index.ts': VALUE,
    'theme/src/web.ts': VALUE,
    ...config,
  });
  const tsup = (entry: string) => ({ 'theme/tsup.config.ts': `export default { entry: ${entry} };` });
  const script = (build: string) => ({
    'theme/package.json': JSON.stringify({ name: 'theme', main: 'dist/index.js', scripts: { build } }),
  });
  test.each<[string, Files, string[]]>([
    ['gives the output another source', tsup(`{ index: 'src/web.ts' }`), ['a']],
    ['swaps two sources', tsup(`{ index: 'src/web.ts', web: 'src/index.ts' }`), ['a']],
    ['computes the source', tsup('{ index: `src/${platform}.ts` }'), ['a']],
    ['is on a command line', script('esbuild src/web.ts --outfile=dist/index.js'), ['a']],
    ['agrees with convention by key', tsup(`{ index: 'src/index.ts', web: 'src/web.ts' }`), []],
    ['agrees with it in a list', tsup(`['src/index.ts', 'src/web.ts']`), []],
    ['agrees with it by a glob', tsup(`['src/**/*.ts']`), []],
  ])('%s', (_, config, selects) => checkApp(built(config), { 'theme/src/web.ts': EDIT }, selects));
});

test.each<[string, Files]>([
  ['the package', { 'package.json': ['1', '2'] }],
  ['the file that stands in where the package is missing', { 'theme/camera.ts': EDIT }],
])('a mapper that lists a package first depends on %s', (_, change) =>
  checkApp(
    {
      'package.json': '{ "dependencies": { "real-camera": "1" } }',
      'app/a.spec.ts': `import { value } from 'camera';\ntest('a', () => value());`,
      'theme/camera.ts': VALUE,
    },
    change,
    ['a'],
    [
      {
        pattern: '^camera$',
        flags: '',
        replacements: ['real-camera', '<root>/theme/camera'],
        replaces: 'specifier',
      },
    ],
  ),
);

describe('a stub that only a library imports', () => {
  const installed = (name: string, code: string, manifest = {}): Files => ({
    [`node_modules/${name}/package.json`]: JSON.stringify({ name, version: '1.0.0', ...manifest }),
    [`node_modules/${name}/index.js`]: code,
  });
  const mapping = (pattern: string): Alias[] => [
    { pattern, flags: '', replacements: ['<root>/theme/stub.ts'], replaces: 'specifier' },
  ];
  const files = {
    ...installed('camera', `module.exports = require('lens');`),
    ...installed('lens', `require('./lens.css'); module.exports = require('native-lens');`),
    ...installed('plugin', '', { peerDependencies: { '@ws/theme': '*' } }),
    'tsconfig.base.json': '{ "compilerOptions": { "paths": { "@ws/theme": ["theme/stub.ts"] } } }',
    'app/a.spec.ts': `import 'camera';`,
    'app/b.spec.ts': `import 'plugin';`,
    'theme/stub.ts': VALUE,
  };
  test.each([
    ['^native-lens$', ['a']],
    ['\\.css$', ['a']],
    ['^@ws/theme$', ['b']],
    ['^unused$', []],
  ])('under the mapper %s', (pattern, selects) =>
    checkApp(files, { 'theme/stub.ts': EDIT }, selects, mapping(pattern)),
  );

  test('as a manual mock', () =>
    checkApp(
      { ...files, '__mocks__/native-lens.ts': VALUE },
      { '__mocks__/native-lens.ts': EDIT },
      ['a'],
      [],
    ));
});

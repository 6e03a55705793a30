import { execFileSync } from 'node:child_process';
import { join, relative } from 'node:path';
import type { TestTarget } from '@nx-impact/core/model/test-target';
import { cleanEnv, createRepository } from '@nx-impact/testing/repository';
import { describeTargets, narrowable, reasonOf, suiteOf } from '@nx-impact/testing/test-targets';

const config = (settings: object) => `module.exports = ${JSON.stringify(settings)};`;
const tsJest = (options: object) => config({ transform: { '\\.ts$': ['ts-jest', options] } });
const files = (folder: string, names: string[]) =>
  Object.fromEntries(names.map((name) => [`${folder}/${name}`, '']));

const { root } = createRepository({
  'package.json': '{}',
  'tsconfig.base.json': '\uFEFF{ /* shared */ "compilerOptions": { "emitDecoratorMetadata": true, }, }',
  'jest.preset.js': `module.exports = { ...require('./tools/shared'), resolver: '@nx/jest/plugins/resolver' };`,
  'tools/shared.js': `require('picocolors'); module.exports = { globalSetup: __dirname + '/start.js' };`,
  'tools/start.js': '',
  'nx/jest.config.js': config({
    preset: '../jest.preset.js',
    setupFilesAfterEnv: ['<rootDir>/setup.js'],
    moduleNameMapper: { '^@/(.*)$': '<rootDir>/src/$1' },
    coverageThreshold: { global: { lines: 90 } },
  }),
  'nx/tsconfig.spec.json': '{ "extends": "../tsconfig.base" }',
  ...files('nx', ['setup.js', 'extra.js', 'a.spec.js', 'b.spec.js']),
  'second/jest.config.js': config({ preset: '../jest.preset.js' }),
  'globs/jest.config.js': config({
    testMatch: ['<rootDir>/**/*.spec.*', '!**/slow/**'],
    testPathIgnorePatterns: ['<rootDir>/old/'],
    modulePathIgnorePatterns: ['/build/'],
  }),
  ...files('globs', ['a.spec.js', '.hidden/é (1).spec.ts', 'a.spec.txt', 'slow/a.spec.js', 'old/a.spec.js']),
  ...files('globs', ['build/a.spec.js', 'unit/b.spec.js']),
  'multi/jest.config.js': config({
    projects: ['<rootDir>/one', { displayName: 'two', testRegex: 'two\\.js$' }],
  }),
  'multi/one/jest.config.js': config({}),
  ...files('multi', ['one/a.test.js', 'two.js']),
  'checked/jest.config.js': tsJest({ tsconfig: '<rootDir>/../tsconfig.base.json' }),
  'transpiled/jest.config.js': tsJest({ isolatedModules: true, tsconfig: { verbatimModuleSyntax: true } }),
  'quiet/jest.config.js': tsJest({ diagnostics: false }),
  'swc/jest.config.js': config({ transform: { '\\.ts$': ['@swc/jest', { swcrc: false }] } }),
  'babel/jest.config.js': config({}),
  'babel/.babelrc': '{ "plugins": ["./plugin.js"] }',
  'babel/plugin.js': 'module.exports = () => ({});',
  'manifest/package.json': '{ "name": "manifest" }',
  'manifest/jest.config.js': `module.exports = { displayName: require('./package.json').name };`,
  'inline/package.json': '{ "jest": { "testMatch": ["**/check.js"] } }',
  'inline/check.js': '',
  'resolver/jest.config.js': config({ resolver: '<rootDir>/resolver.js' }),
  'resolver/resolver.js': 'module.exports = (path, options) => options.defaultResolver(path, options);',
  'built/jest.config.js': `module.exports = require('../swc/dist/preset');`,
  'swc/dist/preset.js': config({}),
  'swc/preset.ts': '',
  'filtered/jest.config.js': config({ filter: './own.js' }),
  'filtered/own.js': 'module.exports = (paths) => ({ filtered: paths });',
  'filtered/wrapped.js': `module.exports = require('nx-impact/jest').withNxImpact(require('./own'));`,
  'automock/jest.config.js': config({ automock: true }),
});

const plain = [
  'built',
  'second',
  'multi',
  'checked',
  'transpiled',
  'quiet',
  'swc',
  'babel',
  'manifest',
  'inline',
  'resolver',
  'automock',
];
let targets: Record<string, TestTarget>;

beforeAll(async () => {
  const options = {
    jestConfig: 'nx/jest.config.js',
    codeCoverage: true,
    testFile: 'b.spec',
    setupFile: 'nx/extra.js',
  };
  targets = await describeTargets(root, {
    nx: { test: 'jest', executor: { executor: '@nx/jest:jest', options }, changed: 'jest --only-changed' },
    globs: {
      shard: 'jest --shard=1/2',
      test: 'jest',
      unit: 'jest --ci ./unit',
      esm: 'NODE_OPTIONS=--experimental-vm-modules jest',
    },
    filtered: { test: 'jest', wrapped: 'jest --filter=./wrapped.js' },
    ...Object.fromEntries(plain.map((name) => [name, { test: 'jest' }])),
  });
});

test.each([
  ['globs:test', [], 3],
  ['globs:unit', ['./unit'], 1],
  ['multi:test', [], 2],
])('the tests of %s are those that Jest lists', (id, args, count) => {
  const bin = join(root, 'node_modules/jest/bin/jest.js');
  const options = { cwd: join(root, targets[id].project), env: cleanEnv(), encoding: 'utf8' } as const;
  const listed: string[] = JSON.parse(
    execFileSync(process.execPath, [bin, '--listTests', '--json', '--no-watchman', ...args], options),
  );
  const tests = narrowable(targets[id]).suites.flatMap((suite) => suite.tests);
  expect(tests).toEqual(listed.map((path) => relative(root, path).replaceAll('\\', '/')).sort());
  expect(tests).toHaveLength(count);
});

test('every config that shares a preset depends on it, and on what it loads', () => {
  for (const suite of [suiteOf(targets['nx:test']), suiteOf(targets['second:test'])]) {
    expect(suite.configFiles).toEqual(expect.arrayContaining(['jest.preset.js', 'tools/shared.js', '.env']));
    expect(suite.packages).toEqual(expect.arrayContaining(['jest', 'picocolors', '@nx/jest']));
    expect(suite.toolModules).toEqual(['tools/start.js']);
  }
  expect(suiteOf(targets['second:test']).configFiles).not.toContain('nx/jest.config.js');
});

test("mappers come first, and Nx's resolver falls back on the spec tsconfig", () => {
  const { modules, configFiles } = suiteOf(targets['nx:test']);
  expect(modules?.resolution).toMatchObject({
    tsconfig: ['nx/tsconfig.spec.json'],
    tsconfigOrder: 'fallback',
  });
  expect(modules?.resolution.aliases[0]).toMatchObject({
    pattern: '^@/(.*)$',
    replacements: ['<root>/nx/src/$1'],
  });
  expect(configFiles).toContain('tsconfig.base.json');
});

test("the executor's options apply", () => {
  expect(targets['nx:test']).toMatchObject({ enforcesCoverage: false, hasCoverageThresholds: true });
  expect(targets['nx:executor']).toMatchObject({
    enforcesCoverage: true,
    suites: [{ cwd: '.', tests: ['nx/b.spec.js'], setupFiles: ['nx/setup.js', 'nx/extra.js'] }],
  });
});

test.each([
  ['checked:test', { typeChecks: 'loaded-files', decoratorMetadata: true, keepsUnusedImports: false }],
  ['transpiled:test', { typeChecks: 'none', decoratorMetadata: false, keepsUnusedImports: true }],
  ['quiet:test', { typeChecks: 'none' }],
  ['swc:test', { typeChecks: 'none', decoratorMetadata: false, nativeModules: false }],
  ['globs:esm', { nativeModules: true, resolution: { importsAreRequires: false } }],
])('%s compiles with %j', (id, modules) => expect(suiteOf(targets[id]).modules).toMatchObject(modules));

test("Babel's settings and plugins are inputs, as are the files that would override them", () => {
  const suite = suiteOf(targets['babel:test']);
  expect(suite.configFiles).toEqual(expect.arrayContaining(['babel/.babelrc', 'babel/babel.config.js']));
  expect(suite.toolModules).toEqual(['babel/plugin.js']);
});

test('package.json is a config file only for a config that imports it or lives in it', () => {
  const manifests = (id: string) =>
    suiteOf(targets[id]).configFiles.filter((file) => file.endsWith('package.json'));
  expect(manifests('nx:test')).toEqual([]);
  expect(manifests('manifest:test')).toEqual(['manifest/package.json']);
  expect(manifests('inline:test')).toEqual(['inline/package.json']);
  expect(suiteOf(targets['manifest:test']).configFields).toEqual({ 'manifest/package.json': ['name'] });
  expect(suiteOf(targets['inline:test']).configFields).toEqual({ 'inline/package.json': ['babel', 'jest'] });
  expect(suiteOf(targets['inline:test']).tests).toEqual(['inline/check.js']);
});

test("a filter of the user's own counts as wiring once it is wrapped", () => {
  expect(narrowable(targets['filtered:test']).missingWiring).toContain('wrap the export of filtered/own.js');
  expect(narrowable(targets['filtered:wrapped']).missingWiring).toBeUndefined();
  expect(narrowable(targets['filtered:wrapped']).missingRecording).toContain('run init again');
});

test.each([
  ['resolver:test', 'resolver/resolver.js is unknown'],
  ['automock:test', 'turn automock off'],
  ['nx:changed', 'onlyChanged'],
  ['globs:shard', 'nx-impact run --shard'],
])('%s can only run whole', (id, reason) => expect(reasonOf(targets[id])).toContain(reason));

test("a config that loads a project's build output depends on that project's files", () => {
  expect(suiteOf(targets['built:test']).configFiles).toContain('swc/preset.ts');
});

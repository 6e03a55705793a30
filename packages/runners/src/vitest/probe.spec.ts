import { execFileSync } from 'node:child_process';
import { join, relative } from 'node:path';
import type { TestTarget } from '@nx-impact/core/model/test-target';
import { cleanEnv, createRepository } from '@nx-impact/testing/repository';
import { describeTargets, narrowable, reasonOf, suiteOf } from '@nx-impact/testing/test-targets';

const config = (settings: object) => `export default ${JSON.stringify(settings)};`;
const files = (folder: string, names: string[]) =>
  Object.fromEntries(names.map((name) => [`${folder}/${name}`, '']));

const { root } = createRepository({
  'package.json': '{ "type": "module" }',
  'tsconfig.base.json': '{ "compilerOptions": { "verbatimModuleSyntax": true } }',
  'tools/shared.ts': `
    import { readFileSync } from 'node:fs';
    export const alias = JSON.parse(readFileSync(new URL('aliases.json', import.meta.url), 'utf8'));`,
  'tools/aliases.json': '{ "@": "/src" }',
  'rich/vite.config.ts': `
    import paths from 'vite-tsconfig-paths';
    import { alias } from '../tools/shared';
    export default {
      plugins: [paths(), { name: 'slow', buildStart: () => new Promise(() => {}) }],
      resolve: { alias, conditions: ['source'] },
      ssr: { resolve: { conditions: ['source'] } },
      test: { setupFiles: ['setup.ts'], globalSetup: ['../tools/start.ts'], coverage: { thresholds: { lines: 90 } } },
    };`,
  'rich/tsconfig.json': '{ "extends": "../tsconfig.base.json" }',
  ...files('rich', ['setup.ts', 'a.spec.ts', 'b.spec.ts', '../tools/start.ts']),
  'other/tsconfig.json': '{}',
  'globs/vitest.config.ts': config({
    test: {
      dir: './src',
      include: ['**/*.spec.ts', '!**/slow/**'],
      exclude: ['old'],
      includeSource: ['**/*.js'],
    },
  }),
  ...files('globs', [
    'top.spec.ts',
    'src/a.spec.ts',
    'src/.dot/é (1).spec.ts',
    'src/slow/a.spec.ts',
    'src/old/a.spec.ts',
  ]),
  ...files('globs', ['src/unit/b.spec.ts', 'src/unit/c.spec.ts', 'src/plain.js']),
  'globs/src/inline.js': 'if (import.meta.vitest) {}',
  'multi/vitest.config.ts': config({
    plugins: [{ name: 'nx-impact' }],
    test: { projects: ['one', { test: { name: 'two', include: ['two.ts'] } }] },
  }),
  'multi/one/vitest.config.ts': config({}),
  ...files('multi', ['one/a.test.ts', 'two.ts']),
  'types/vitest.config.ts': config({ test: { typecheck: { enabled: true } } }),
  ...files('types', ['a.test.ts', 'a.test-d.ts']),
  'untyped/vitest.config.ts': config({ test: { typecheck: { enabled: true } } }),
  'rooted/vitest.config.ts': config({ root: 'rooted/inner' }),
  ...files('rooted', ['a.test.ts', 'inner/b.test.ts']),
  'single/vitest.config.ts': config({
    test: { pool: 'threads', poolOptions: { threads: { singleThread: true } } },
  }),
  'shared/vitest.config.ts': config({ test: { isolate: false } }),
  'resolver/vitest.config.ts': `export default { plugins: [{ name: 'magic', resolveId() {} }] };`,
  'manifest/package.json': '{ "name": "manifest", "type": "module" }',
  'manifest/vitest.config.ts': `import manifest from './package.json'; export default { test: { name: manifest.name } };`,
});

const plain = ['multi', 'untyped', 'shared', 'resolver', 'manifest'];
let targets: Record<string, TestTarget>;

beforeAll(async () => {
  const options = { configFile: 'rich/vite.config.ts', coverage: true, testFiles: ['b.spec'] };
  targets = await describeTargets(root, {
    rich: { test: 'vitest', executor: { executor: '@nx/vitest:test', options } },
    globs: { test: 'vitest run', unit: 'vitest run unit --exclude "**/c.*"' },
    types: { test: 'vitest', twice: 'rimraf out && vitest && vitest && vitest --typecheck.only' },
    rooted: { test: { executor: '@nx/vite:test' } },
    single: { test: 'vitest', shard: 'vitest run --shard=1/2', fast: 'vitest --no-isolate' },
    ...Object.fromEntries(plain.map((name) => [name, { test: 'vitest' }])),
  });
});

test.each([
  ['globs:test', [], 5],
  ['globs:unit', ['unit', '--exclude', '**/c.*'], 1],
  ['multi:test', [], 2],
])('the tests of %s are those that Vitest lists', (id, args, count) => {
  const bin = join(root, 'node_modules/vitest/vitest.mjs');
  const options = { cwd: join(root, targets[id].project), env: cleanEnv(), encoding: 'utf8' } as const;
  const listed: { file: string }[] = JSON.parse(
    execFileSync(process.execPath, [bin, 'list', ...args, '--filesOnly', '--json'], options),
  );
  const tests = narrowable(targets[id]).suites.flatMap((suite) => suite.tests);
  expect(tests.sort()).toEqual(listed.map(({ file }) => relative(root, file).replaceAll('\\', '/')).sort());
  expect(tests).toHaveLength(count);
});

test('a suite depends on what its config imports and reads, and on its own compiler settings', () => {
  const suite = suiteOf(targets['rich:test']);
  const read = [
    'rich/vite.config.ts',
    'tools/shared.ts',
    'tools/aliases.json',
    'tsconfig.base.json',
    'rich/.env.test',
  ];
  expect(suite.configFiles).toEqual(expect.arrayContaining(read));
  expect(suite.configFiles).not.toContain('other/tsconfig.json');
  expect(suite.configFiles).not.toContain('package.json');
  expect(suite).toMatchObject({ setupFiles: ['rich/setup.ts'], toolModules: ['tools/start.ts'] });
  expect(suite.packages).toEqual(['vite', 'vite-tsconfig-paths', 'vitest']);
});

test('aliases, conditions and tsconfig paths are those of the resolved config', () => {
  const { modules } = suiteOf(targets['rich:test']);
  expect(modules).toMatchObject({ keepsUnusedImports: true, resolution: { tsconfig: 'nearest' } });
  expect(modules?.resolution.conditions).toContain('source');
  expect(modules?.resolution.aliases).toEqual([
    { pattern: '^@(?=/|$)', flags: '', replacements: ['<root>/rich/src'], replaces: 'match' },
  ]);
});

test("the executor's options apply, and the config's root wins over the project's", () => {
  expect(targets['rich:test']).toMatchObject({ enforcesCoverage: false, hasCoverageThresholds: true });
  expect(targets['rich:executor']).toMatchObject({
    enforcesCoverage: true,
    suites: [{ tests: ['rich/b.spec.ts'] }],
  });
  expect(suiteOf(targets['rooted:test']).tests).toEqual(['rooted/inner/b.test.ts']);
});

test('types are checked only where there is a type test', () => {
  expect(suiteOf(targets['types:test'])).toMatchObject({
    tests: ['types/a.test-d.ts', 'types/a.test.ts'],
    modules: { typeTests: ['types/a.test-d.ts'], typeChecks: 'project' },
  });
  expect(suiteOf(targets['untyped:test']).modules?.typeChecks).toBe('none');
});

test('a config that imports package.json depends on it', () => {
  expect(suiteOf(targets['manifest:test']).configFiles).toContain('manifest/package.json');
  expect(suiteOf(targets['manifest:test']).configFields).toEqual({ 'manifest/package.json': ['name'] });
});

test("the plugin in the root's config does not wire projects that have their own", () =>
  expect(narrowable(targets['multi:test']).missingWiring).toContain('each of its projects'));

test('files on one thread share their globals', () =>
  expect(suiteOf(targets['single:test']).sharesGlobals).toBe('singleThread'));

test.each([
  ['shared:test', 'not isolated'],
  ['single:fast', 'not isolated'],
  ['resolver:test', 'plugin "magic"'],
  ['single:shard', 'nx-impact run --shard'],
])('%s can only run whole', (id, reason) => expect(reasonOf(targets[id])).toContain(reason));

test('a target that starts Vitest in several ways has a suite for each', () => {
  expect(narrowable(targets['types:twice']).suites.map(({ tests }) => tests.length)).toEqual([2, 1]);
});

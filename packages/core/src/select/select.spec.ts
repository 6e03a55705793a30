import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { check, JEST_LIKE, selectFor } from '@nx-impact/testing/selection';

const files = {
  'api/main.ts': 'export const port = 1;',
  'api/api.spec.ts': '',
  'api/project.json': '{ "targets": { "test": {}, "lint": {} } }',
  'app/app.spec.ts': '',
  'ci/env.txt': '1',
};
const projects = [{ root: 'api' }, { root: 'app' }];
const editEnv = { 'ci/env.txt': '2' };
const editApi = { 'api/main.ts': 'export const port = 2;' };

test('a file that nothing can observe selects nothing', () =>
  check({ files, projects, change: editEnv, selects: [] }));

test('alwaysRun holds with no change at all', () =>
  check({ files, projects, change: {}, options: { alwaysRun: ['app/**'] }, selects: ['app'] }));

test('runAllOn selects everything, and ignore comes first', async () => {
  await check({ files, projects, change: editEnv, options: { runAllOn: ['ci'] }, selects: ['api', 'app'] });
  await check({
    files,
    projects,
    change: editEnv,
    options: { runAllOn: ['ci'], ignore: ['**/*.txt'] },
    selects: [],
  });
});

test('a declared dependency selects its tests', () =>
  check({
    files,
    projects,
    change: editEnv,
    options: { dependencies: [{ tests: ['api/**'], paths: ['ci/*'] }] },
    selects: ['api'],
  }));

test('a target’s workspace inputs select its tests, less those that it negates', () =>
  check({
    files,
    projects: [
      { root: 'api', inputs: ['ci/**'] },
      { root: 'app', inputs: ['ci/**', '!ci/env.txt'] },
    ],
    change: editEnv,
    selects: ['api'],
  }));

test('an implicit dependency selects every test of the project that declares it', () =>
  check({
    files,
    projects: [{ root: 'api' }, { root: 'app', implicitDependencies: ['api'] }],
    change: editApi,
    selects: ['app'],
  }));

test('a runner’s config selects its suite, even when it is new', () =>
  check({
    files,
    projects: [{ root: 'api' }],
    suite: { configFiles: ['.env'] },
    change: { '.env': 'A=1' },
    selects: ['api'],
  }));

test('project.json matters only where it may define the target', async () => {
  await check({
    files,
    projects,
    change: { 'api/project.json': ['"lint": {}', '"lint": { "a": 1 } // Strict.\n'] },
    selects: [],
  });
  await check({
    files,
    projects,
    change: { 'api/project.json': ['"test": {}', '"test": { "a": 1 }'] },
    selects: ['api'],
  });
  await check({ files, projects, change: { 'api/project.json': '{' }, selects: ['api'] });
});

test('a symbolic link widens to its project', () =>
  check({
    files,
    projects,
    change: ({ root }) => symlinkSync('../ci', join(root, 'api/ci')),
    selects: ['api'],
  }));

test('a target that cannot be narrowed runs whole when it is affected', async () => {
  const scenario = {
    files,
    projects: [{ root: 'api' }, { root: 'app', dependencies: ['api'], opaque: true }],
  };
  expect((await selectFor({ ...scenario, change: editApi })).wholeTargets).toEqual([
    { project: 'app', target: 'test', reason: 'it drives a browser' },
  ]);
  expect((await selectFor({ ...scenario, change: editEnv })).wholeTargets).toEqual([]);
});

test('an input that Nx infers from an alias is followed as an import', () => {
  const alias = {
    pattern: '^api$',
    flags: '',
    replacements: ['<root>/api/main.ts'],
    replaces: 'specifier',
  } as const;
  return check({
    files: { ...files, 'app/port.spec.ts': `import { port } from 'api';\nuse(port);` },
    projects: [{ root: 'app', inputs: ['api/main.ts'] }],
    modules: { resolution: { ...JEST_LIKE.resolution, aliases: [alias] } },
    change: editApi,
    selects: ['port'],
  });
});

import { posix } from 'node:path';
import type { TestTarget } from '@nx-impact/core/model/test-target';
import type { Workspace } from '@nx-impact/core/model/workspace';
import { selectTests } from '@nx-impact/core/select/select';
import { compareRevisions } from '@nx-impact/core/snapshot/compare';
import { openSnapshot } from '@nx-impact/core/snapshot/open';
import { cleanEnv, createRepository, type Files } from '@nx-impact/testing/repository';
import { JEST_LIKE } from '@nx-impact/testing/selection';
import { loadWorkspace } from './load';

const json = JSON.stringify;
const project = (name: string, targets: object = {}, rest: object = {}): Files => ({
  [`${name}/project.json`]: json({ name, targets, ...rest }),
});
/** A project whose test `<name>/idle.spec.ts` uses nothing, so that it runs only if the whole target does. */
const tested = (name: string, test: object, targets: object = {}): Files => ({
  ...project(name, { test: { command: 'jest', ...test }, ...targets }),
  [`${name}/idle.spec.ts`]: '',
});
const lock = (version: string): string =>
  json({ lockfileVersion: 3, packages: { '': {}, 'node_modules/tool': { version } } });

const { root, write, git } = createRepository({
  '.gitignore': 'node_modules\n.nx\ndist\nmade\n',
  'package.json': json({ name: 'ws' }),
  'package-lock.json': lock('1.0.0'),
  'tsconfig.base.json': json({ compilerOptions: { paths: { lib: ['./lib/src/index.ts'] } } }),
  'nx.json': json({
    extends: './nx.base.json',
    plugins: ['./tools/plugin.js'],
    pluginsConfig: { '@nx/js': { analyzeSourceFiles: true } },
  }),
  'nx.base.json': json({
    namedInputs: {
      production: ['default', '!{projectRoot}/**/*.md'],
      fixtures: ['{projectRoot}/fixtures/**'],
    },
    targetDefaults: { 'te{st,x}': { options: { color: true } }, lint: { cache: true } },
  }),
  'tools/plugin.js': `const { limit } = require('../shared/limit');
    exports.createNodesV2 = ['**/service.yaml', (files) => files.map((file) => [file, { projects: { plain: { tags: [limit] } } }])];`,
  'tools/unrelated.js': '',
  'shared/limit.js': `exports.limit = 'one';`,
  'settings.json': json({ a: { b: 1, c: 1 } }),

  ...project('data', {}, { tags: ['data'] }),
  ...project('lib', { build: { command: 'node scripts/build.js', outputs: ['{projectRoot}/dist'] } }),
  'scripts/build.js': '',
  'lib/src/index.ts': 'export const one = () => 1;\nexport const two = () => 2;',
  ...project('server', { build: { command: 'tsc' } }),
  ...project('sdk', {
    generate: {
      command: 'make',
      inputs: ['{projectRoot}/*.proto'],
      outputs: ['{workspaceRoot}/node_modules/@acme/sdk'],
    },
  }),

  ...tested('plain', { inputs: ['default', '^production'], dependsOn: ['^build'] }),
  'plain/service.yaml': '',
  'plain/one.spec.ts': `import { one } from 'lib';\none();`,
  'plain/built.spec.ts': `import { two } from '../lib/dist/index.js';\ntwo();`,
  'plain/sdk.spec.ts': `import '@acme/sdk';`,
  ...tested('named', { inputs: [{ input: 'production', projects: ['tag:data'] }] }),
  ...tested('picky', {
    inputs: [
      '^fixtures',
      '{workspaceRoot}/ci/**',
      '!{workspaceRoot}/ci/*.md',
      { json: '{workspaceRoot}/settings.json', fields: ['a.b'] },
    ],
  }),
  'picky/index.ts': `export * from 'lib';`,
  ...tested('tooled', { inputs: [{ externalDependencies: ['tool'] }, { runtime: 'cat versions/db.txt' }] }),
  ...tested('served', { dependsOn: [{ projects: ['serv*'], target: 'bui*' }] }),
  ...tested(
    'seeded',
    { dependsOn: ['ready'] },
    { ready: { executor: 'nx:noop', dependsOn: ['seeded:seed'] }, seed: { command: 'psql' } },
  ),
  ...tested(
    'generating',
    { dependsOn: ['codegen'] },
    { codegen: { command: 'make', outputs: ['{options.out}'], options: { out: 'generating/made/api' } } },
  ),
  ...tested('loaded', { dependsOn: ['load'] }, { load: { executor: 'loader:run', inputs: [] } }),
  ...project('loader', {}, { implicitDependencies: ['rows'] }),
  'loader/package.json': json({ name: 'loader', executors: './executors.json' }),
  'loader/executors.json': json({ executors: { run: { implementation: './run', schema: './schema.json' } } }),
  'loader/schema.json': '{}',
  'loader/run.js': '',
  ...project('rows'),
  'generating/client.spec.ts': `import './made/api/client';`,
});

let workspace: Workspace;
beforeAll(async () => {
  process.env = cleanEnv();
  workspace = await loadWorkspace(await openSnapshot(root));
});
afterEach(() => void (git('checkout', '.'), git('clean', '-fd')));

/** A target that runs whole is given by its project's name, and any other test by its own. */
async function select(change: Files): Promise<string[]> {
  write(change);
  const comparison = await compareRevisions(root, { base: 'main', head: '' }, 'main');
  const specs = [...comparison.head.files.keys()].filter((path) => path.endsWith('.spec.ts'));
  const targets = workspace.projects
    .filter((each) => each.targets.test)
    .map(({ name }): TestTarget => {
      const tests = specs.filter((path) => path.startsWith(`${name}/`));
      const suite = {
        tests,
        cwd: name,
        configFiles: [],
        toolModules: [],
        setupFiles: [],
        packages: [],
        modules: JEST_LIKE,
      };
      const id = { project: name, target: 'test', runner: 'jest', language: 'javascript' };
      return { ...id, kind: 'narrowable', enforcesCoverage: false, suites: [suite] };
    });
  const selection = await selectTests({ comparison, workspace, targets });
  const names = selection.targets.flatMap(({ project: name, selected, skipped }) =>
    skipped.length === 0 ? [name] : selected.map((file) => posix.basename(file, '.spec.ts')),
  );
  return names.sort();
}

const everything = ['generating', 'loaded', 'named', 'picky', 'plain', 'seeded', 'served', 'tooled'];

test.each<[string, Files, string[]]>([
  ['a function of a dependency', { 'lib/src/index.ts': ['=> 1', '=> 3'] }, ['built', 'one']],
  ['a project that an input names', { 'data/rates.csv': '' }, ['named']],
  ['what that input excludes', { 'data/README.md': '' }, []],
  ['files that an input picks from a dependency', { 'lib/fixtures/a.csv': '' }, ['built', 'picky']],
  ["the workspace's files", { 'ci/env': '' }, ['picky']],
  ['an excluded file of the workspace', { 'ci/README.md': '' }, []],
  ['a field of a JSON input', { 'settings.json': ['"b":1', '"b":2'] }, ['picky']],
  ['another field', { 'settings.json': ['"c":1', '"c":2'] }, []],
  ['an external dependency', { 'package-lock.json': lock('2.0.0') }, ['tooled']],
  ['a file that a runtime input reads', { 'versions/db.txt': '' }, ['tooled']],
  ['the script that builds a dependency', { 'scripts/build.js': '1' }, ['built']],
  ['a project that is built first', { 'server/src/main.ts': '' }, ['served']],
  ['what a task with no outputs may use', { 'seeded/rows.sql': '' }, ['seeded']],
  ["a task's local executor", { 'loader/run.js': '1' }, ['loaded']],
  ['what that executor depends on', { 'rows/index.js': '1' }, ['loaded']],
  ['source beside a generator', { 'generating/model.ts': '' }, ['client']],
  ["a generator's data", { 'generating/api.yaml': '' }, ['generating']],
  ['what a task generates into node_modules from', { 'sdk/api.proto': '' }, ['sdk']],
  ['what that task does not take', { 'sdk/notes.txt': '' }, []],
  ['defaults that are extended', { 'nx.base.json': ['"color":true', '"color":false'] }, everything],
  ["another target's defaults", { 'nx.base.json': ['"cache":true', '"cache":false'] }, []],
  ['what a plugin imports', { 'shared/limit.js': ['one', 'two'] }, everything],
  ['a file that a plugin makes targets from', { 'plain/service.yaml': 'a: 1' }, ['plain']],
  ["a plugin's neighbour", { 'tools/unrelated.js': '1' }, []],
])('a change to %s selects what Nx says depends on it', async (_, change, expected) => {
  expect(await select(change)).toEqual(expected);
});

test('Nx is asked again when what a plugin imports has changed', async () => {
  write({ 'shared/limit.js': ['one', 'two'] });
  const { projects } = await loadWorkspace(await openSnapshot(root));
  expect(projects.find(({ name }) => name === 'plain')?.tags).toEqual(['two']);
});

// A record that holds outweighs every static cause, so each of those needs a counterpart in the record.
import { holds, recordedWorkspace } from '@nx-impact/testing/recorded';
import { JEST_LIKE } from '@nx-impact/testing/selection';

const ADD = {
  '.gitignore': '.nx\ndist\n*.log\n',
  'math.js': 'exports.add = (a, b) => a + b;\n',
  'add.spec.js': holds(`const { add } = require('./math');`, 'add(1, 2)', 3),
};
const TASK = { executor: 'runner', options: {}, configurations: {}, workspaceInputs: [] };
const json = JSON.stringify;

/** A workspace in which only a record spares the test. */
async function spared(files = {}, settings = {}, seen = {}) {
  const workspace = recordedWorkspace({ ...ADD, ...files }, settings);
  workspace.commit({ 'math.js': ['a + b', 'b + a'] });
  expect((await workspace.record({ add: seen })).refused).toEqual([]);
  expect(await workspace.selects()).toEqual({});
  return workspace;
}

test('a project that moves to another installed copy of a package runs its tests', async () => {
  const importer = (folder, version) =>
    `  ${folder}:\n    dependencies:\n      a: {specifier: ${version}, version: ${version}}\n`;
  const lock = (version) =>
    `lockfileVersion: '9.0'\nimporters:\n  .: {}\n${importer('old', '1.0.0')}${importer('new', '2.0.0')}${importer('app', version)}` +
    `packages:\n  a@1.0.0: {resolution: {integrity: x}}\n  a@2.0.0: {resolution: {integrity: y}}\nsnapshots:\n  a@1.0.0: {}\n  a@2.0.0: {}\n`;
  const packages = ['node_modules/.pnpm/a@1.0.0/node_modules/a'];
  const workspace = await spared({ 'pnpm-lock.yaml': lock('1.0.0') }, {}, { packages });
  expect(await workspace.selects({ 'pnpm-lock.yaml': lock('2.0.0') })).toHaveProperty('add');
});

test('data that is named like a test voids a record that is not complete', async () => {
  const gaps = [{ kind: 'process', note: 'starts docker' }];
  const workspace = await spared({ 'compose.test.yml': 'a' }, {}, { gaps });
  expect(await workspace.selects({ 'compose.test.yml': 'b' })).toHaveProperty('add');
});

test('the scripts that run with the one of a target count, and no others', async () => {
  const scripts = { pretest: 'seed one', test: 'npm run unit', unit: 'jest', docs: 'typedoc' };
  const projects = [{ root: '.', targets: { test: { ...TASK, script: scripts.test } } }];
  const workspace = await spared({ 'package.json': json({ scripts }) }, { projects });
  const withScripts = (changed) =>
    workspace.selects({ 'package.json': json({ scripts: { ...scripts, ...changed } }) });
  expect(await withScripts({ docs: 'typedoc --json' })).toEqual({});
  expect(await withScripts({ pretest: 'seed two' })).toHaveProperty('add');
  expect(await withScripts({ unit: 'jest --env=jsdom' })).toHaveProperty('add');
});

test('a prerequisite counts with what it takes from other projects, and with the config that it builds', async () => {
  const build = {
    ...TASK,
    options: { command: 'node tools/make.js' },
    workspaceInputs: ['api/*.graphql'],
    outputs: ['dist'],
  };
  const targets = { build, test: { ...TASK, waitsFor: [{ target: 'build', projects: ['.'] }] } };
  const others = ['api', 'tools'].map((root) => ({ root }));
  const workspace = await spared(
    { 'api/schema.graphql': '1', 'api/other.txt': '1', 'tools/make.js': '1', 'dist/plugin.js': '' },
    { projects: [{ root: '.', targets }, ...others], suite: { configFiles: ['dist/plugin.js'] } },
  );
  expect(await workspace.selects({ 'api/other.txt': '2' })).toEqual({});
  for (const path of ['api/schema.graphql', 'tools/make.js']) {
    workspace.undo();
    expect(await workspace.selects({ [path]: '2' })).toHaveProperty('add');
  }
});

test('a variable of the workspace counts though it has the prefix of Nx, and so does one that the config reads', async () => {
  const assumedVariables = { MODE: [] };
  const workspace = recordedWorkspace(ADD, { target: { assumedVariables } });
  await workspace.record({ add: { variables: ['NX_PUBLIC_URL', 'NX_TASK_HASH'] } });
  const under = (environment) => ((workspace.conditions.environment = environment), workspace.selects());
  expect(await under({ NX_TASK_HASH: '1' })).toEqual({});
  expect(await under({ NX_PUBLIC_URL: '/' })).toEqual({ add: 'observed' });
  expect(await under({ MODE: 'strict' })).toEqual({ add: 'observed' });
});

test('a file whose size a test may have asked for counts by its bytes', async () => {
  const spec = holds(`const { statSync } = require('node:fs');`, `statSync('logo.txt').size`, 1);
  const workspace = await spared({ 'add.spec.js': spec, 'logo.txt': '1' }, {}, { probes: ['logo.txt'] });
  expect(await workspace.selects({ 'logo.txt': '12' })).toHaveProperty('add');
});

test('a package that is loaded by a computed name counts with its entry points', async () => {
  const spec = holds(`const name = ['./', 'plu', 'gin'].join('');`, 'require(name).size', 1);
  const workspace = await spared(
    {
      'add.spec.js': `require('./math').add();\n${spec}`,
      'plugin/package.json': json({ main: 'a.js' }),
      'plugin/a.js': 'exports.size = 1;\n',
      'plugin/b.js': 'exports.size = 2;\n',
    },
    { projects: [{ root: '.' }, { root: 'plugin' }] },
  );
  expect(await workspace.selects({ 'plugin/package.json': ['a.js', 'b.js'] })).toHaveProperty('add');
});

test('a file that is a type test too is not spared by a run', async () => {
  const workspace = recordedWorkspace(ADD, {
    modules: { typeChecks: 'project', typeTests: ['add.spec.js'] },
  });
  await workspace.record();
  expect(await workspace.selects({ 'unused.ts': 'export const one: string = 1;\n' })).toEqual({
    add: 'types',
  });
});

test('a type check is not spared after an edit to JSON that is only a type', async () => {
  const files = {
    'add.spec.js': `require('./texts.ts');\n`,
    // Node runs this file as it is, so only a function that is never called can name the JSON.
    'texts.ts': `exports.title = () => require('./en.json').title;\n`,
    'en.json': json({ title: 'a' }),
  };
  const workspace = recordedWorkspace(files, { modules: { typeChecks: 'loaded-files' } });
  await workspace.record();
  expect(await workspace.selects({ 'en.json': json({ name: 'a' }) })).toHaveProperty('add');
});

test('a module needs a witness once an import that never ran leads nowhere', async () => {
  const files = {
    'routes.js': `exports.open = () => import('./page.js');\n`,
    'page.js': '',
    'add.spec.js': `require('./routes');\n`,
  };
  const resolution = { ...JEST_LIKE.resolution, importsAreRequires: false };
  const workspace = recordedWorkspace(files, { modules: { resolution } });
  await workspace.record();
  workspace.git('rm', '--quiet', 'page.js');
  expect(await workspace.selects()).toEqual({ add: 'witness' });
});

test('an ignored file that changed during a run costs only its readers their records', async () => {
  const workspace = recordedWorkspace({ ...ADD, 'other.spec.js': `require('./math');\n` });
  const add = { reads: ['run.log'], ignored: { 'read run.log': 'as left' } };
  const traces = await workspace.trace({ add, other: { gaps: [{ kind: 'process', note: 'starts make' }] } });
  const { sealed, refused } = await workspace.seal(
    traces.map((trace) => ({ ...trace, disturbed: ['run.log'] })),
  );
  expect([sealed, refused.map(({ why }) => why)]).toEqual([1, ['run.log has changed since it began']]);
});

test('a test that was seen to read generated data runs once that is made from something else', async () => {
  const generate = { ...TASK, outputs: ['dist'] };
  const targets = { generate, test: { ...TASK, waitsFor: [{ target: 'generate', projects: ['.'] }] } };
  const files = { ...ADD, 'texts.js': '1;', 'other.spec.js': `require('./math');\n` };
  const workspace = recordedWorkspace(files, { projects: [{ root: '.', targets }] });
  await workspace.record({ add: { reads: ['dist/a.txt'], ignored: { 'read dist/a.txt': 'as made' } } });
  expect(await workspace.selects({ 'texts.js': '2;' })).toEqual({ add: 'observed' });
});

test('a manifest that the global setup reads counts with all its fields', async () => {
  const files = { ...ADD, 'package.json': json({ version: '1' }), 'setup.js': `read('package.json');\n` };
  const workspace = recordedWorkspace(files, { suite: { toolModules: ['setup.js'] } });
  const traces = await workspace.trace();
  await workspace.seal(
    traces.map((trace) => ({ ...trace, common: { ...trace.common, reads: ['package.json'] } })),
  );
  expect(await workspace.selects({ 'package.json': json({ version: '2' }) })).toHaveProperty('add');
});

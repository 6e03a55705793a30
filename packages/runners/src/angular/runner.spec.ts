// Angular is too large to install here, and `e2e/angular.spec.ts` runs it. A selection never starts it.
import { selectTests } from '@nx-impact/core/select/select';
import { compareRevisions } from '@nx-impact/core/snapshot/compare';
import { openSnapshot } from '@nx-impact/core/snapshot/open';
import { createInstalledRepository } from '@nx-impact/testing/installed';
import { sketchProject, sketchWorkspace } from '@nx-impact/testing/sketch';
import { loadTestTargets } from '../targets/targets';
import { unwireConfigs, wireConfigs } from '../wiring/edit-configs';
import { PACKAGED_CONFIG } from './builder';
import { testFilesOf } from './test-files';

const component = (name: string, metadata: string, members = '') =>
  `import { Component, inject } from '@angular/core';\nimport { Prices } from '@shop/prices';\n` +
  `@Component({ ${metadata} })\nexport class ${name} { ${members} }`;
const spec = (name: string) =>
  `import { ${name} } from './${name.toLowerCase()}';\nit('', () => render(${name}));`;

const { root, write, git } = createInstalledRepository({
  'tsconfig.base.json': '{ "compilerOptions": { "paths": { "@shop/prices": ["./app/src/prices.ts"] } } }',
  'app/project.json': '{ "targets": { "test": {} } }',
  'app/tsconfig.spec.json': '{ "extends": "../tsconfig.base.json" }',
  'app/README.md': '',
  'app/shared.config.mjs': 'export default {};',
  'app/src/prices.ts': 'export class Prices { total() { return 1; } }',
  'app/src/about.ts': component('About', `templateUrl: './about.html'`),
  'app/src/about.html': '',
  'app/src/about.spec.ts': spec('About'),
  'app/src/cart.ts': component(
    'Cart',
    `template: '{{ prices.total() }}', styleUrl: './cart.scss'`,
    'prices = inject(Prices);',
  ),
  'app/src/cart.scss': `@use 'colours';`,
  'app/src/cart.spec.ts': spec('Cart'),
  'app/src/old/guest.ts': `export class Guest { word() { return 'hello'; } }`,
  'app/src/old/old.ts': `import { Guest } from './guest';\n@NgModule({ declarations: [Guest] })\nexport class Old {}`,
  'app/src/environment.dev.ts': 'export const debug = true;',
  'app/src/providers.ts': 'export default [];',
  'app/src/main.ts': 'start();',
  'styles/_colours.scss': '',
});
write({
  'node_modules/@angular/build/package.json': '{ "version": "21.0.0" }',
  'node_modules/@angular/core/package.json': '{ "name": "@angular/core", "version": "21.0.0" }',
  'node_modules/@angular/core/index.js': 'exports.Component = exports.inject = () => {};',
});
afterEach(() => git('checkout', '.'));

function projectWith(options: object = {}, configurations = {}) {
  const development = { fileReplacements: [{ with: 'app/src/environment.dev.ts' }] };
  return sketchProject('app', {
    build: { executor: '@angular/build:application', configurations: { development } },
    test: {
      executor: '@angular/build:unit-test',
      options: { providersFile: 'app/src/providers.ts', ...options },
      configurations,
    },
  });
}

const both = ['about', 'cart'];
test.each([
  ['a method that only an inline template calls', { 'app/src/prices.ts': ['1', '2'] }, ['cart']],
  ['a stylesheet on a load path', { 'styles/_colours.scss': '$a: 1;' }, ['cart']],
  ['a template', { 'app/src/about.html': 'x' }, ['about']],
  ['a file that is only compiled', { 'app/src/main.ts': 'stop();' }, ['about']],
  ['prose', { 'app/README.md': 'x' }, []],
  ['a file that replaces another', { 'app/src/environment.dev.ts': ['true', 'false'] }, both],
  ['the providers', { 'app/src/providers.ts': ['[]', '[1]'] }, both],
  ['what an NgModule declares', { 'app/src/old/guest.ts': ['hello', 'bye'] }, both],
  ['the tsconfig', { 'tsconfig.base.json': ['"paths"', '"strict": true, "paths"'] }, both],
])('a change to %s selects the right tests', async (_what, change, expected) => {
  write(change);
  const workspace = sketchWorkspace(root, [projectWith()]);
  const comparison = await compareRevisions(root, { base: 'main' }, 'main');
  const targets = await loadTestTargets(workspace, comparison.head);
  const { tests } = await selectTests({ comparison, workspace, targets });
  expect(tests.map(({ file }) => /(\w+)\.spec/.exec(file)?.[1])).toEqual(expected);
});

test.each([
  [{}, { writesReports: false, enforcesCoverage: false }],
  [{ coverage: true }, { writesReports: true, enforcesCoverage: true }],
  [{ reporters: ['junit'] }, { writesReports: true, enforcesCoverage: false }],
])('whether it writes a report with %j', async (options, traits) => {
  const workspace = sketchWorkspace(root, [projectWith(options)]);
  expect(await loadTestTargets(workspace, await openSnapshot(root))).toMatchObject([traits]);
});

test.each([
  [{ runnerConfig: 'app/shared.config.mjs' }, 'share their modules'],
  [{ runner: 'karma' }, 'runs karma'],
  [{ browsers: ['chromium'] }, 'in a browser'],
  [{ plugins: ['plugin.js'] }, 'esbuild plugins'],
  [{ buildTarget: 'app:bundle' }, 'build target does not exist'],
  [{ novelty: true }, 'option novelty is not known'],
])('with %j it runs whole', async (options, reason) => {
  const [target] = await loadTestTargets(
    sketchWorkspace(root, [projectWith(options)]),
    await openSnapshot(root),
  );
  expect(target).toMatchObject({ kind: 'opaque', reason: expect.stringContaining(reason) });
});

test.each([
  [{ include: ['app/src/c*.spec.ts'] }, ['cart']],
  [{ include: ['about.ts'], exclude: ['**'] }, ['about']],
  [{ include: ['.'], exclude: ['app/src/about*'] }, ['cart']],
  [{ include: ['../**/*.spec.ts'] }, both],
])('%j finds %j', async (options, names) =>
  expect(testFilesOf(options, projectWith(), await openSnapshot(root))).toEqual(
    names.map((name) => `app/src/${name}.spec.ts`),
  ),
);

test.each([
  [{}, {}, ['app/project.json']],
  [{ runnerConfig: PACKAGED_CONFIG }, {}, []],
  [{ runnerConfig: 'app/shared.config.mjs' }, {}, ['app/shared.config.mjs']],
  [{ isolate: false }, {}, []],
  [{}, { legacy: { runner: 'karma' } }, []],
])('with the options %j and the configurations %j, init edits %j', async (options, configurations, paths) => {
  const { edits } = wireConfigs([projectWith(options, configurations)], await openSnapshot(root));
  expect(Object.keys(edits)).toEqual(paths);
});

test('remove restores the project file', async () => {
  const wired = wireConfigs([projectWith()], await openSnapshot(root)).edits;
  expect(JSON.parse(wired['app/project.json']).targets.test).toEqual({
    options: { runnerConfig: PACKAGED_CONFIG },
  });
  write(wired);
  const { edits } = unwireConfigs(await openSnapshot(root), { 'app/project.json': ['targets.test'] });
  expect(edits).toEqual({ 'app/project.json': '{ "targets": { "test": {} } }' });
});

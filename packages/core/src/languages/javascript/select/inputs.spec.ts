import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { check } from '@nx-impact/testing/selection';

const node = `import fs from 'node:fs';\nimport { dirname, join } from 'node:path';\nimport { fileURLToPath } from 'node:url';\nimport { execSync, fork } from 'node:child_process';`;
const assets = {
  'data/a.txt': '1',
  'data/a.json': '1',
  'data/a.css': '1',
  'data/a.html': '1',
  'data/run.ts': `import { one } from '../one';\nexport default one();`,
  'data/list.json': '{ "factory": "./run#default" }',
  'data/run.sh': 'tsx "$(dirname "$0")/run.ts"',
  'one.ts': 'export const one = () => 1;',
  'README.md': '1',
};
const scenario = (source: string, changed: string) => ({
  files: {
    ...assets,
    'user.spec.ts': `${node}\n${source}`,
    'idle.spec.ts': `import type { one } from './one';\ntest('', () => 0);`,
  },
  change: { [changed]: ['1', '2'] as [string, string] },
});

test.each([
  [`import data from './data/a.json';\nuse(data);`, 'data/a.json'],
  [`import './data/a.css';`, 'data/a.css'],
  [`import text from './data/a.txt?raw';\nuse(text);`, 'data/a.txt'],
  [`import url from './data/a.txt?url';\nuse(url);`, 'data/a.txt'],
  [`import Worker from './data/run?worker';\nuse(Worker);`, 'one.ts'],
  [`use(import.meta.glob('./data/*.ts'));`, 'one.ts'],
  [`use(require.context('./data', true));`, 'one.ts'],
  ['use((name) => import(`./data/${name}.ts`));', 'one.ts'],
  [`use((path) => require(path));`, 'one.ts'],
  [`use(new URL('./data/a.txt', import.meta.url));`, 'data/a.txt'],
  [
    `const here = dirname(fileURLToPath(import.meta.url));\nfs.readFileSync(join(here, 'data', 'a.txt'));`,
    'data/a.txt',
  ],
  [`fs.readdirSync(join(__dirname, 'data'));`, 'data/a.txt'],
  [`fs.readFileSync('data/a.txt', 'utf8');`, 'data/a.txt'],
  [`fs.readFileSync(process.env.INPUT);`, 'README.md'],
  [`use((path) => import(join(process.cwd(), path)));`, 'data/a.json'],
  [`use((path) => import(join(process.cwd(), path)), 'data/run.ts');`, 'one.ts'],
  [`fork(join(__dirname, 'data/run'));`, 'one.ts'],
  [`execSync('tsx data/run.ts --fast');`, 'one.ts'],
  [`execSync('npm start');`, 'one.ts'],
  [`use(join(__dirname, 'data/list.json'));`, 'one.ts'],
  [`import config from 'config';\nuse(config);`, 'data/a.json'],
  [
    `import { Component } from '@angular/core';\n@Component({ templateUrl: 'data/a.html' }) class A {}\nuse(A);`,
    'data/a.html',
  ],
  [
    `import { Component } from '@angular/core';\n@Component({ styleUrls: ['./data/a.css'] }) class A {}\nuse(A);`,
    'data/a.css',
  ],
  ['use((name) => import(`./data/${name}.js`));', 'one.ts'],
  ['shell(`tsx ${join(__dirname, "data/run.ts")} --fast`);', 'one.ts'],
  [`shell('tsx data/run.ts --fast');`, 'one.ts'],
  [`execSync(join(__dirname, 'data/run.sh'));`, 'one.ts'],
  [`use((root) => join(root, 'data', 'a.txt'));`, 'data/a.txt'],
  [`fs.readFileSync(join(__dirname, 'generated/a.json'));`, 'data/a.txt'],
  [`const load = createRequire(import.meta.url);\nuse((path) => load(path));`, 'one.ts'],
  ['use((name) => expect(1).toMatchFileSnapshot(`${name}.html`));', 'data/a.html'],
  [`import './missing';`, 'one.ts'],
  [`fs.readFileSync(process.env.INPUT);`, 'one.ts'],
])('%s depends on %s', (source, changed) => check({ ...scenario(source, changed), selects: ['user'] }));

test.each([
  [`fs.readFileSync(join(__dirname, 'data/a.txt'));`, 'README.md'],
  [`use(() => { const path = require('path'); path.join(__dirname, 'data', 'a.txt'); });`, 'README.md'],
  [`fs.writeFileSync(process.env.OUTPUT, '');`, 'README.md'],
  [`import config from 'config';\nuse(config);`, 'README.md'],
  ['use((name) => import(`kit/locales/${name}`));', 'one.ts'],
])('%s does not depend on %s', (source, changed) => check({ ...scenario(source, changed), selects: [] }));

test('a new file that a glob matches selects its importer', () =>
  check({
    ...scenario(`use(import.meta.glob('./data/*.ts'));`, ''),
    change: { 'data/new.ts': 'export {};' },
    selects: ['user'],
  }));

test('setup files and the runner’s own modules count with what they use', async () => {
  for (const suite of [{ setupFiles: ['data/run.ts'] }, { toolModules: ['data/run.ts'] }]) {
    await check({ ...scenario('', 'one.ts'), suite, selects: ['user', 'idle'] });
  }
});

test('a manual mock counts, beside its module or for a package', async () => {
  const { files } = scenario(`import 'kit';\njest.mock('./data/run');`, '');
  for (const mock of ['__mocks__/kit.ts', 'data/__mocks__/run.ts']) {
    await check({ files, change: { [mock]: 'export default 1;' }, selects: ['user'] });
  }
});

test('a snapshot selects its own test', () =>
  check({ ...scenario('', ''), change: { '__snapshots__/user.spec.ts.snap': '' }, selects: ['user'] }));

test('a compiler setting selects the loaders of the code below it, and a path alias does not', async () => {
  const { files } = scenario(`import './data/run';`, '');
  const options = (compilerOptions: object) => ({
    'data/tsconfig.json': JSON.stringify({ compilerOptions }),
  });
  const base = { ...files, ...options({}) };
  await check({ files: base, change: options({ target: 'es5' }), selects: ['user'] });
  await check({ files: base, change: options({ paths: { a: ['./run.ts'] } }), selects: [] });
});

test('a test that loads a generated file depends on its project', () =>
  check({
    files: {
      'api/schema.txt': '1',
      'app/user.spec.ts': `import '../api/dist/client';`,
      'app/idle.spec.ts': '',
    },
    change: { 'api/dist/client.ts': '', 'api/schema.txt': '2' },
    projects: [{ root: 'api' }, { root: 'app' }],
    selects: ['user'],
  }));

test('an upgrade selects the tests that load the package, or whose runner does', async () => {
  const lock = (kit: string, jest: string) => ({
    'package-lock.json': JSON.stringify({
      lockfileVersion: 3,
      packages: { '': {}, 'node_modules/kit': { version: kit }, 'node_modules/jest': { version: jest } },
    }),
  });
  const files = { ...scenario(`import 'kit/deep';`, '').files, ...lock('1.0.0', '1.0.0') };
  await check({ files, change: lock('2.0.0', '1.0.0'), selects: ['user'] });
  await check({ files, change: lock('1.0.0', '2.0.0'), selects: ['user', 'idle'] });
});

test('a new path alias selects only the tests that import what it maps', async () => {
  const paths = (more: object) => ({
    'tsconfig.json': JSON.stringify({ compilerOptions: { paths: { one: ['./one.ts'], ...more } } }),
  });
  const common = {
    files: { ...scenario(`import 'kit/one';`, '').files, ...paths({}) },
    suite: { configFiles: ['tsconfig.json'] },
  };
  await check({ ...common, change: paths({ two: ['./one.ts'] }), selects: [] });
  await check({ ...common, change: paths({ 'kit/*': ['./*.ts'] }), selects: ['user'] });
  await check({ ...common, change: paths({ one: ['./data/run.ts'] }), selects: ['user', 'idle'] });
});

test('a mock beside a module counts only where a call may ask for it', async () => {
  const change = { 'data/__mocks__/run.ts': 'export default 1;' };
  await check({ ...scenario(`import './data/run';`, ''), change, selects: [] });
  await check({ ...scenario(`jest.mock('kit').mock('./data/run');`, ''), change, selects: ['user'] });
  await check({
    ...scenario(`jest.enableAutomock();\nrequire('./data/run');`, ''),
    change,
    selects: ['user'],
  });
});

test('a path that is joined straight to a file’s folder may leave it', () =>
  check({
    files: { 'src/user.spec.ts': `${node}\nuse((...parts) => fs.readFileSync(join(__dirname, ...parts)));` },
    change: { 'data/a.txt': '' },
    selects: ['user'],
  }));

test('a snapshot does not select a namesake in another folder', () =>
  check({
    files: { 'a/view.spec.ts': '', 'b/view.spec.ts': '' },
    change: { 'a/__snapshots__/view.spec.ts.snap': '' },
    selects: ['view'],
  }));

test('a read follows symbolic links, to a file or through a folder', () => {
  const reading = (path: string) => `${node}\nfs.readFileSync(join(__dirname, '${path}'));`;
  return check({
    files: {
      'data/a.txt': '1',
      'file.spec.ts': reading('link.txt'),
      'folder.spec.ts': reading('link/a.txt'),
      'idle.spec.ts': reading('link/b.txt'),
      'loop.spec.ts': reading('loop/a.txt'),
    },
    change: ({ root, commit, write }) => {
      symlinkSync('data/a.txt', join(root, 'link.txt'));
      symlinkSync('data', join(root, 'link'));
      symlinkSync('loop/deeper', join(root, 'loop'));
      commit();
      write({ 'data/a.txt': '2' });
    },
    selects: ['file', 'folder'],
  });
});

test('a stylesheet in no project may be imported by any other', () =>
  check({
    files: { 'app/user.spec.ts': `import './a.scss';`, 'app/a.scss': '', 'app/idle.spec.ts': '' },
    change: { 'styles/_colours.scss': '' },
    projects: [{ root: 'app' }],
    selects: ['user'],
  }));

test('a package that resolves to built output depends on its sources and its build settings', async () => {
  const common = {
    files: {
      'package.json': JSON.stringify({ workspaces: ['kit', 'app'] }),
      'kit/package.json': JSON.stringify({ name: 'kit', main: 'dist/index.js' }),
      'kit/tsconfig.json': JSON.stringify({ compilerOptions: { rootDir: 'src', outDir: 'dist' } }),
      'kit/src/index.ts': 'export const one = () => 1, two = () => 2;',
      'app/one.spec.ts': `import { one } from 'kit';\nuse(one);`,
      'app/two.spec.ts': `import { two } from 'kit';\nuse(two);`,
      'app/idle.spec.ts': '',
    },
    projects: [{ root: 'kit' }, { root: 'app' }],
  };
  await check({ ...common, change: { 'kit/src/index.ts': ['1', '3'] }, selects: ['one'] });
  await check({ ...common, change: { 'kit/rollup.config.js': '' }, selects: ['one', 'two'] });
});

describe('a tsconfig that no tool looks for', () => {
  const files = { 'a.spec.ts': `test('', () => 1);`, 'tsconfig.docs.json': '{}' };
  const change = { 'tsconfig.docs.json': '{ "compilerOptions": { "target": "es5" } }' };

  test('selects nothing', () => check({ files, change, selects: [] }));
  test('counts once another extends it', () =>
    check({
      files: { ...files, 'tsconfig.json': '{ "extends": "./tsconfig.docs" }' },
      change,
      selects: ['a'],
    }));
  test.each([
    [
      'a JSON file that a tsconfig extends',
      {
        'tsconfig.json': '{ "extends": "./config/base" }',
        'config/base.json': '{ "extends": "../tsconfig.docs.json" }',
      },
    ],
    ['the exports of a package', { 'package.json': '{ "exports": { "./docs": "./tsconfig.docs.json" } }' }],
    ['Babel’s config', { '.babelrc': '{ "plugins": [["paths", { "tsconfig": "tsconfig.docs.json" }]] }' }],
    ['a name that a config puts together', { 'babel.config.js': 'plugin(`tsconfig.${mode}.json`);' }],
  ])('counts when it is in %s', (_, more) => check({ files: { ...files, ...more }, change, selects: ['a'] }));
  test('selects nothing when only a script names it', () =>
    check({
      files: { ...files, 'package.json': '{ "scripts": { "docs": "tsc -p tsconfig.docs.json" } }' },
      change,
      selects: [],
    }));
  test('counts once a runner’s config names it', () =>
    check({
      files: { ...files, 'runner.config.js': `plugin({ tsconfig: 'tsconfig.docs.json' });` },
      suite: { configFiles: ['runner.config.js'] },
      change,
      selects: ['a'],
    }));
});

test('a file snapshot may be read by a computed path', () => {
  const reader = `import { readFileSync } from 'node:fs';\ntest('', (path) => readFileSync(path));`;
  return check({
    files: { 'lib/own/own.spec.ts': reader, 'app/user.spec.ts': reader, 'lib/__snapshots__/report.md': 'a' },
    projects: [{ root: 'lib' }, { root: 'app', dependencies: ['lib'] }],
    change: { 'lib/__snapshots__/report.md': 'b' },
    selects: ['own', 'user'],
  });
});

// Edits outside function bodies. `soundness.spec.ts` executes many more of these kinds, and these pin the precision.
import { check, JEST_LIKE } from '@nx-impact/testing/selection';

const VITEST_LIKE = { resolution: { ...JEST_LIKE.resolution, importsAreRequires: false } };
const calls = (name: string, from: string, head = '') =>
  `${head}\nimport { ${name} } from './${from}';\ntest('t', () => ${name}());`;

describe('the form and the route of a name', () => {
  const files = {
    'one.ts': 'export const one = () => 1;',
    'two.ts': 'export const two = () => 2;',
    'inner.ts': `export * from './one';`,
    'index.ts': `export * from './inner';\nexport { two } from './two';`,
    'one.spec.ts': calls('one', 'index'),
    'two.spec.ts': calls('two', 'index'),
  };

  test('a barrel that goes round another selects the users of the names that it moves', () =>
    check({ files, change: { 'index.ts': ['./inner', './one'] }, selects: ['one'], witnesses: [] }));

  test('a star that becomes a list of the same names needs only a witness', () =>
    check({ files, change: { 'inner.ts': ['*', '{ one }'] }, selects: [], witnesses: ['one'] }));

  test('a value that is passed on as a type selects its users', () =>
    check({ files, change: { 'index.ts': ['{ two }', '{ type two }'] }, selects: ['two'] }));

  test('an import of an interface that gains the word type selects nothing', () =>
    check({
      files: {
        ...files,
        'n.ts': 'export interface N {}',
        'one.ts': `import { N } from './n';\nexport const one = (n?: N) => 1;`,
      },
      change: { 'one.ts': ['import', 'import type'] },
      selects: [],
      witnesses: [],
    }));
});

test('a default export that reads too early in a cycle selects the tests that enter it there', () =>
  check({
    files: {
      'a.ts': `import './b';\nexport const a = {};`,
      'b.ts': `import { a } from './a';\nexport const b = () => a;`,
      'a.spec.ts': `import './a';`,
      'b.spec.ts': `import './b';`,
    },
    change: { 'b.ts': ['export', 'export default a;\nexport'] },
    selects: ['a'],
  }));

describe('under a mock', () => {
  const mock = `jest.mock('./config', () => ({ limit: 2 }));`;
  const files = {
    'config.ts': 'export const limit = 1, http = { timeout: 5 };\nexport class Base {}',
    'size.ts': `import { limit, http, Base } from './config';\nexport const size = () => limit;`,
    'helper.ts': mock,
    'plain.spec.ts': calls('size', 'size'),
    'own.spec.ts': calls('size', 'size', mock),
    'helped.spec.ts': calls('size', 'size', `import './helper';`),
  };
  const gains = (line: string) => ({ 'size.ts': ['export', `${line}\nexport`] as [string, string] });

  test('a new read at load selects the tests that mock its module, and one of the others', () =>
    check({
      files,
      change: gains('const timeout = http.timeout;'),
      selects: ['helped', 'own'],
      witnesses: ['plain'],
    }));

  test('a new function needs one witness with the mock and one without', () =>
    check({
      files,
      change: gains('const timeout = () => http.timeout;'),
      selects: [],
      witnesses: ['helped', 'plain'],
    }));

  test('Vitest reads the base of a class in a function as the file loads', () =>
    check({
      files,
      modules: VITEST_LIKE,
      change: gains('function make() { class Sub extends Base {} }'),
      selects: ['helped', 'own'],
    }));

  test('an unchanged file that is newly loaded counts with what it reads', () =>
    check({
      files: {
        ...files,
        'timeout.ts': `import { http } from './config';\nexport const timeout = http.timeout;`,
      },
      change: gains(`export * from './timeout';`),
      selects: ['helped', 'own'],
    }));

  test('an edit in a cycle selects the tests whose mock copies a module of it', () =>
    check({
      files: {
        'index.ts': `export * from './one';`,
        'one.ts': `import './index';\nexport const one = () => 1;`,
        'auto.spec.ts': calls('one', 'index', `jest.mock('./index');`),
        'plain.spec.ts': calls('one', 'index'),
      },
      change: { 'index.ts': ['*', '{ one }'] },
      selects: ['auto'],
    }));

  test('a mock in the root that applies unasked counts for every loader', () =>
    check({
      files: {
        'tsconfig.json': JSON.stringify({ compilerOptions: { paths: { settings: ['./config.ts'] } } }),
        '__mocks__/settings.ts': 'export const limit = 2;',
        'config.ts': files['config.ts'],
        'size.ts': files['size.ts'].replace('./config', 'settings'),
        'a.spec.ts': calls('size', 'size'),
        'b.spec.ts': calls('size', 'size'),
      },
      change: gains('const timeout = http.timeout;'),
      selects: ['a', 'b'],
    }));
});

describe('code that a compiler moves', () => {
  const files = {
    'db.ts': 'export const db = () => 1;',
    'lib.ts': `import { db } from './db';\nexport const read = () => db();\nexport function unused() { /* here */ }`,
    'a.spec.ts': calls('read', 'lib'),
    'b.spec.ts': calls('read', 'lib'),
  };

  test.each([
    [`vi.mock('./db');`, ['a', 'b']],
    [`vi.unmock('./db');`, ['a', 'b']],
    [`const x = vi.hoisted(() => 1);`, ['a', 'b']],
    [`vi.doMock('./db');`, []],
    [`jest.mock('./db');`, []],
  ])('%s in a function that never runs selects %j', (call, selects) =>
    check({ files, change: { 'lib.ts': ['/* here */', call] }, selects }),
  );

  test.each([
    ['codes.d.ts', 'declare const enum Code { Ok = 200 }'],
    ['codes.ts', 'const enum Code { Ok = 200 }'],
    ['db.ts', 'export const db = () => 1;\ndeclare global { const enum Code { Ok = 200 } }'],
  ])('a global const enum in %s selects the code that names a member', (path, text) =>
    check({
      files: {
        ...files,
        [path]: text,
        'ok.ts': 'export const ok = () => Code.Ok;',
        'ok.spec.ts': calls('ok', 'ok'),
      },
      change: { [path]: ['200', '201'] },
      selects: ['ok'],
    }),
  );
});

describe('a witness', () => {
  const lib = { 'lib.ts': 'export const used = () => 1;\nexport const unused = (n: number) => 2;' };
  const change = { 'lib.ts': ['2', '3'] as [string, string] };
  const sure = { 'z.spec.ts': calls('used', 'lib') };
  const replaces = { 'a.spec.ts': calls('used', 'lib', `jest.mock('./lib', () => ({ used() {} }));`) };
  const maybe = (name: string) => ({
    [`${name}.spec.ts`]: `test('t', () => process.env.X && require('./lib').used());`,
  });

  test('is not needed for types and comments', () =>
    check({
      files: { ...lib, ...sure },
      change: { 'lib.ts': ['number', 'string /* text */'] },
      selects: [],
      witnesses: [],
    }));

  test('neither mocks the file away nor loads it only lazily', () =>
    check({ files: { ...lib, ...replaces, ...maybe('b'), ...sure }, change, selects: [], witnesses: ['z'] }));

  test('is each test that may load the file, if none is sure to', () =>
    check({
      files: { ...lib, ...replaces, ...maybe('b'), ...maybe('c') },
      change,
      selects: [],
      witnesses: ['b', 'c'],
    }));

  test('may be a test that awaits the import in any case', () =>
    check({
      files: {
        ...lib,
        ...maybe('b'),
        'c.spec.ts': `test('t', async () => { const { used } = await import('./lib'); });`,
      },
      change,
      selects: [],
      witnesses: ['c'],
    }));

  test('loads an unchanged file that a barrel gains, though a test that mocks it runs', () =>
    check({
      files: {
        ...lib,
        'view.tsx': 'export const view = () => 1;',
        'index.ts': `export * from './lib';`,
        'outer.ts': `export * from './view';`,
        'a.spec.ts': calls('used', 'index', `jest.mock('./view', () => ({}));`),
        'b.spec.ts': calls('used', 'index'),
      },
      change: { 'index.ts': `export * from './lib';\nexport * from './outer';` },
      selects: [],
      witnesses: ['b'],
    }));

  test('loads the file that takes the place of a deleted one', () =>
    check({
      files: {
        ...lib,
        'view.ts': 'export const view = 1;',
        'view.tsx': 'export const view = 2;',
        'index.ts': `export * from './lib';\nexport * from './view';`,
        'a.spec.ts': calls('used', 'index'),
      },
      change: { 'view.ts': null },
      selects: [],
      witnesses: ['a'],
    }));

  test('is shared by projects, and is in that of the file', () =>
    check({
      files: {
        'z/lib.ts': lib['lib.ts'],
        'z/own.spec.ts': calls('used', 'lib'),
        'a/far.spec.ts': calls('used', '../z/lib'),
      },
      projects: [{ root: 'a' }, { root: 'z' }],
      change: { 'z/lib.ts': ['2', '3'] },
      selects: [],
      witnesses: ['own'],
    }));
});

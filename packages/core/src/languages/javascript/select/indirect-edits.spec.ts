// Edits that break a test which never names the edited code, or only through something that a compiler erases.
import { check, JEST_LIKE } from '@nx-impact/testing/selection';

const VITEST_LIKE = { resolution: { ...JEST_LIKE.resolution, importsAreRequires: false } };
const calls = (name: string, from: string, head = '') =>
  `${head}\nimport { ${name} } from './${from}';\ntest('t', () => ${name}());`;

/** The tests `a` and `z` load `code` and use none of it. `z` starts with `head`. */
const loading = (code: string, head = '') => ({
  'lib.ts': `${code}\nexport const used = () => 1;`,
  'a.spec.ts': calls('used', 'lib'),
  'z.spec.ts': calls('used', 'lib', head),
});

test.each(['FLAG ? limit : 1', 'FLAG && limit'])('a constant decides whether %s reads from a mock', (value) =>
  check({
    files: {
      ...loading(
        `import { limit } from './config';\nimport { FLAG } from './flag';\nconst size = ${value};`,
        `vi.mock('./config', () => ({}));`,
      ),
      'config.ts': 'export const limit = 1;',
      'flag.ts': 'export const FLAG = false;',
    },
    change: { 'flag.ts': ['false', 'true'] },
    selects: ['a', 'z'],
  }),
);

describe('the argument of a wrapper', () => {
  const wrap = { 'wrap.ts': 'export const wrap = (f) => () => f();\nexport const other = 1;' };
  const code = `import { wrap } from './wrap';\nexport const handler = wrap(() => 7);`;
  const change = { 'lib.ts': ['7', '8'] as [string, string] };

  test.each([
    [`jest.mock('./wrap', () => ({ wrap: (f) => f() }));`, ['z']],
    [`import { wrap } from './wrap';\njest.mock('./wrap');\nwrap.mock.calls[0][0]();`, ['z']],
    [`jest.spyOn(require('./wrap'), 'wrap').mockImplementation((f) => f());`, ['z']],
    [`jest.mock('./wrap', () => ({ ...jest.requireActual('./wrap'), other: 2 }));`, []],
  ])('under %s counts for %j', (head, selects) =>
    check({ files: { ...wrap, ...loading(code, head) }, change, selects }),
  );

  test("counts under a mock of a library's", () =>
    check({
      files: loading(
        `import React from 'react';\nexport const View = React.memo(() => 7);`,
        `jest.mock('react', () => ({ memo: (f) => f() }));`,
      ),
      change,
      selects: ['z'],
    }));
});

describe("a name that a helper's mock factory uses", () => {
  const helper = (early: string, late = '') =>
    `jest.mock('./db', () => ({ db: fake }));\n${early}\nimport './db';\n${late}`;
  test.each([
    ['moves past an import', helper('const fake = 1;'), helper('', 'const fake = 1;')],
    ['is no longer a var', helper('', 'var fake;'), helper('', 'let fake;')],
  ])('%s', (_, before, after) =>
    check({
      files: { ...loading('', `import './helper';`), 'db.ts': '', 'helper.ts': before },
      change: { 'helper.ts': after },
      selects: ['z'],
    }),
  );
});

test.each([
  ['type Inner = string;', ['a', 'z']],
  ['enum Inner { One = "string" }', ['a', 'z']],
  ['type Inner = { field: Deep };\ntype Deep = string;', []],
])('decorator metadata follows an alias to %s', (inner, selects) =>
  check({
    files: {
      ...loading(`import { Field } from './di';\nimport { Id } from './id';\nclass Row { @Field() id: Id; }`),
      'di.ts': 'export const Field = () => (target) => Reflect.getMetadata("design:type", target);',
      'id.ts': `export type Id = Inner;\n${inner}`,
    },
    change: { 'id.ts': ['string', 'number'] },
    selects,
  }),
);

describe('an unchanged barrel fails', () => {
  const files = {
    ...loading(`export { Kind } from './one';\nexport * from './one';\nexport * from './two';`),
    'one.ts': 'class Kind {}\nexport { Kind };\nexport const one = () => 1;',
    'two.ts': 'export const two = 2;',
    'a.spec.ts': calls('one', 'one'),
  };
  test.each<[string, string]>([
    ['class', 'interface'],
    ['export {', 'export type {'],
  ])('as a native module when %s becomes %s', (...edit) =>
    check({ files, modules: { nativeModules: true }, change: { 'one.ts': edit }, selects: ['z'] }),
  );

  test.each([
    ['const two = 3;', ['z']],
    ['type two = 3;', []],
  ])('if a second module exports %s', (text, selects) =>
    check({ files, change: { 'one.ts': ['export const', `export ${text}\nexport const`] }, selects }),
  );
});

test.each([
  [true, ['a', 'z']],
  [false, []],
])('a glob in a function that never runs, with eager: %s, loads its files for %j', (eager, selects) =>
  check({
    files: {
      ...loading(`export const all = () => import.meta.glob('./parts/*.ts', { eager: ${eager} });`),
      'parts/one.ts': 'register(1);',
    },
    modules: VITEST_LIKE,
    change: { 'parts/one.ts': ['1', '2'] },
    selects,
  }),
);

test('a file whose unused import() loses its target needs a witness under Vite', () =>
  check({
    files: { ...loading(`export const page = () => import('./page');`), 'page.ts': '' },
    modules: VITEST_LIKE,
    change: { 'page.ts': null },
    selects: [],
    witnesses: ['a'],
  }));

test('taking a variable apart is an effect, since a test may not have set it', () =>
  check({
    files: loading('// here'),
    change: { 'lib.ts': ['// here', 'const { length } = process.env.NAME;'] },
    selects: ['a', 'z'],
  }));

test.each([
  [
    'an enum of another file',
    'declare const enum Base { First = 200 }',
    'declare const enum Code { Ok = Base.First }',
  ],
  ['a constant', 'declare const FIRST = 200;\ndeclare const enum Code { Ok = FIRST }', ''],
])('a global const enum changes with %s', (_, base, derived) =>
  check({
    files: {
      ...loading(''),
      'base.d.ts': base,
      'derived.d.ts': derived,
      'ok.ts': 'export const ok = () => Code.Ok;',
      'ok.spec.ts': calls('ok', 'ok'),
    },
    change: { 'base.d.ts': ['200', '201'] },
    selects: ['ok'],
  }),
);

test.each([
  ['{ limit: mockLimit }', ['z']],
  ['{ limit: 2, read: () => mockLimit }', []],
])(
  'a new import makes the factory of %s run before the test has started, which selects %j',
  (made, selects) =>
    check({
      files: {
        ...loading('// here', `const mockLimit = 2;\njest.mock('./config', () => (${made}));`),
        'config.ts': 'export const limit = 1;',
      },
      change: {
        'lib.ts': ['// here', `import { limit } from './config';\nexport const read = () => limit;`],
      },
      selects,
    }),
);

test('a name that is removed is missing from a mock that copies its module', () =>
  check({
    files: {
      ...loading(
        `import { limit } from './config';\nconst size = limit;`,
        `vi.mock('./config', async (original) => ({ ...(await original()) }));`,
      ),
      'config.ts': 'export const limit = 1;',
      'a.spec.ts': `import './config';`,
    },
    modules: VITEST_LIKE,
    change: { 'config.ts': ['limit', 'most'] },
    selects: ['z'],
  }));

test.each<[string, string, [string, string]]>([
  ['an import that TypeScript may now drop', `import './effect';`, ['import', 'import {} from']],
  [
    'a bound in metadata',
    '@mark class Box<T extends string> { constructor(item: T) {} }',
    ['string', 'number'],
  ],
  ['a setter in metadata', 'class Box { @mark get size() {} set size(to: string) {} }', ['string', 'number']],
])('%s counts for every loader', (_, code, edit) =>
  check({
    files: { ...loading(code), 'effect.ts': 'register();' },
    change: { 'lib.ts': edit },
    selects: ['a', 'z'],
  }),
);

test('a script that becomes a module, and so strict, counts for every loader', () =>
  check({
    files: {
      ...loading(`import './script';`),
      'script.js': 'globalThis.self = function () { return this; };',
    },
    change: { 'script.js': ['globalThis', 'export {};\nglobalThis'] },
    selects: ['a', 'z'],
  }));

test('the query of an import is part of what its name stands for', () =>
  check({
    files: {
      ...loading(`import logo from './logo.svg?raw';\nexport const draw = () => logo;`),
      'logo.svg': '<svg />',
      'z.spec.ts': calls('draw', 'lib'),
    },
    modules: VITEST_LIKE,
    change: { 'lib.ts': ['?raw', '?url'] },
    selects: ['z'],
  }));

describe('a compiler that sees the whole program drops an import, and its effects', () => {
  test('when an enum becomes a const enum', () =>
    check({
      files: {
        ...loading(`import { Kind } from './kind';\nexport const first = () => Kind.A;`),
        'kind.ts': `export enum Kind { A }\nglobalThis.ready = true;`,
      },
      change: { 'kind.ts': ['export enum', 'export const enum'] },
      selects: ['a', 'z'],
    }));

  test('when a class that is passed on becomes an interface', () =>
    check({
      files: {
        ...loading(`export { Shape } from './shape';`),
        'shape.ts': `export class Shape {}\nglobalThis.ready = true;`,
      },
      change: { 'shape.ts': ['export class', 'export interface'] },
      selects: ['a', 'z'],
    }));
});

test('a global const enum is computed from a constant of another module', () =>
  check({
    files: {
      'first.ts': 'export const FIRST = 200;',
      'codes.d.ts': `import { FIRST as START } from './first';\ndeclare global { const enum Code { Ok = START } }`,
      'ok.spec.ts': `test('t', () => Code.Ok);`,
      'idle.spec.ts': `test('t', () => 1);`,
    },
    change: { 'first.ts': ['200', '201'] },
    selects: ['ok'],
  }));

test('a constant that is only declared is missing from a mock that copies its module', () =>
  check({
    files: {
      ...loading(
        `import { limit } from './config';\nconst sizes = { limit };`,
        `vi.mock('./config', async (original) => ({ ...(await original()) }));`,
      ),
      'config.ts': 'export const limit = 1;',
    },
    modules: VITEST_LIKE,
    change: { 'config.ts': 'export declare const limit: number;' },
    selects: ['z'],
  }));

test('an import that becomes a require runs after the imports below it', () =>
  check({
    files: {
      ...loading(`import { one } from './first';\nimport './second';\nexport const unused = () => one;`),
      'first.js': `exports.one = 1;\nglobalThis.log.push('first');`,
      'second.ts': `globalThis.log.push('second');`,
    },
    change: { 'lib.ts': [`import { one } from './first'`, `const { one } = require('./first')`] },
    selects: ['a', 'z'],
  }));

test('a mock that copies a barrel touches a name that arrives through export *, and that has gone', () => {
  const copying = (module: string) =>
    `vi.mock('./${module}', async (original) => ({ ...(await original()) }));`;
  return check({
    files: {
      ...loading(`import './outer';`, `${copying('config')}\n${copying('outer')}`),
      'outer.ts': `export * from './inner';`,
      'inner.ts': `export { limit } from './config';`,
      'config.ts': 'export const limit = 1;',
    },
    modules: VITEST_LIKE,
    change: { 'config.ts': 'export declare const limit: number;' },
    selects: ['z'],
  });
});

test('under Vitest, a name that a mock lacks throws once a barrel names it in place of export *', () =>
  check({
    files: {
      'config.ts': 'export const limit = 1;',
      'index.ts': `export * from './config';`,
      'limit.spec.ts': `import { limit } from './index';\nvi.mock('./config', () => ({}));\ntest('t', () => limit);`,
    },
    modules: VITEST_LIKE,
    change: { 'index.ts': `export { limit } from './config';` },
    selects: ['limit'],
  }));

test('in a cycle, a name that has not arrived throws once a barrel names it in place of export *', () =>
  check({
    files: {
      ...loading(`import './index';`),
      'index.ts': `import './early';\nexport * from './config';`,
      'early.ts': `import { limit } from './index';\nconst sizes = { limit };`,
      'config.ts': 'export const limit = 1;',
    },
    change: { 'index.ts': ['export *', 'export { limit }'] },
    selects: ['a', 'z'],
  }));

describe('a require that runs as a module loads closes a cycle', () => {
  /** `z` loads `entry`, and `a` a module of the cycle that `entry` does not change the way into. */
  const cycle = (patch: string, entry: string) => ({
    'entry.js': entry,
    'patch.js': patch,
    'shape.js': `require('./patch');\nclass Shape {}\nexports.Shape = Shape;\nglobalThis.ready = true;`,
    'a.spec.ts': `import './patch';`,
    'z.spec.ts': `import './entry';`,
  });

  test.each([
    `require('./shape').Shape.prototype.sides = 4;`,
    `const load = () => require('./shape');\nload().Shape.prototype.sides = 4;`,
    `[4].forEach((sides) => { require('./shape').Shape.prototype.sides = sides; });`,
    `const each = (visit) => visit(4);\nexports.done = each((sides) => (require('./shape').Shape.prototype.sides = sides));`,
    `require('./sha' + ['pe'][0]).Shape.prototype.sides = 4;`,
  ])('so it matters which module is entered first: %s', (patch) =>
    check({
      files: cycle(patch, `require('./patch');\nrequire('./shape');`),
      change: { 'entry.js': `require('./shape');\nrequire('./patch');` },
      selects: ['z'],
    }),
  );

  test('but not from a function that nothing calls yet', () =>
    check({
      files: cycle(
        `exports.load = () => require('./shape');\nglobalThis.patched = true;`,
        `require('./patch');\nrequire('./shape');`,
      ),
      change: { 'entry.js': `require('./shape');\nrequire('./patch');` },
      selects: [],
    }));

  test('so the required module cannot start to read from one that waits for it', () =>
    check({
      files: {
        'config.ts': `import './start';\nexport const limit = 1;`,
        'start.js': `require('./plugin').run();`,
        'plugin.ts': `import { limit } from './config';\nexport const run = () => 1;\nexport const get = () => limit;`,
        'a.spec.ts': `import './plugin';`,
        'z.spec.ts': `import './config';`,
      },
      change: { 'plugin.ts': ['() => limit', '{ limit }'] },
      selects: ['z'],
    }));
});

test('in a cycle, a name arrives when its barrel gets to it, even from a module that has loaded', () =>
  check({
    files: {
      ...loading(`import './config';\nimport './index';`),
      'index.ts': `export * from './config';\nexport * from './early';`,
      'early.ts': `import { limit } from './index';\nconst sizes = { limit };`,
      'config.ts': 'export const limit = 1;',
    },
    change: { 'index.ts': `export * from './early';\nexport * from './config';` },
    selects: ['a', 'z'],
  }));

describe('an import of an inert module matters to a later load', () => {
  const later = (module: string) => ({
    'lib.ts': `import './first';`,
    'a.spec.ts': `import './lib';`,
    'z.spec.ts': `import './lib';\ntest('t', async () => { process.env.MODE = 'b'; await import('./${module}'); });`,
  });

  test('if it enters a cycle from the side that works', () =>
    check({
      files: {
        ...later('second'),
        'first.ts': `import { limit } from './second';\nexport const sizes = { limit };`,
        'second.ts': `import './first';\nexport const limit = 1;`,
      },
      change: { 'lib.ts': 'export {};' },
      selects: ['z'],
    }));

  test('if the module copies state', () =>
    check({
      files: { ...later('first'), 'first.ts': `export const mode = process.env.MODE;` },
      change: { 'lib.ts': 'export {};' },
      selects: ['z'],
    }));
});

describe('a namespace has names that no export declares', () => {
  const listing = (module: string) => ({
    'a.spec.ts': `import './${module}';`,
    'z.spec.ts': `test('t', async () => Object.keys(await import('./${module}')));`,
  });

  test.each([`import './other';`, 'export {};'])('an empty file has a default until it says %s', (text) =>
    check({
      files: {
        ...listing('empty'),
        'default.spec.ts': `import value from './empty';\ntest('t', () => value);`,
        'empty.js': '',
        'other.js': '',
      },
      change: { 'empty.js': text },
      selects: ['default', 'z'],
    }),
  );

  test('export * passes on whatever a CommonJS module assigns', () =>
    check({
      files: {
        ...listing('index'),
        'index.ts': `import './legacy';\nexport * from './legacy';`,
        'legacy.js': 'Object.assign(module.exports, { limit: 1 });',
      },
      change: { 'index.ts': `import './legacy';\nexport {};` },
      selects: ['z'],
    }));
});

test('under Vitest, that holds too for a name that only an unused declaration reads as it loads', () =>
  check({
    files: {
      'config.ts': 'export const limit = 1;',
      'index.ts': `export * from './config';`,
      'sizes.ts': `import { limit } from './index';\nclass Sizes { static all = limit; }`,
      'sizes.spec.ts': `import './sizes';\nvi.mock('./config', () => ({}));`,
    },
    modules: VITEST_LIKE,
    change: { 'index.ts': `import { limit } from './config';\nexport { limit };` },
    selects: ['sizes'],
  }));

test.each([
  `module.exports = { ...require('./fast') };`,
  `module.exports = require('./fast');`,
  `const fast = require('./fast');\nfor (const name in fast) exports[name] = fast[name];`,
  `const { add } = require('./fast');\nconst name = 'add';\nmodule.exports = { [name]: add };`,
])('an export that CommonJS does not list may shadow one behind a later export *: %s', (dynamic) =>
  check({
    files: {
      'index.ts': `export * from './dynamic';\nexport * from './slow';`,
      'dynamic.js': dynamic,
      'fast.js': 'exports.add = (a, b) => a + b;',
      'slow.ts': 'export const add = (a, b) => b + a;',
      'a.spec.ts': `import { add } from './index';\nadd(1, 2);`,
    },
    change: { 'fast.js': ['a + b', 'a - b'] },
    selects: ['a'],
  }),
);

describe('an edit to erased syntax', () => {
  const files = {
    'box.ts':
      'export class Box { size: number = 1; }\nexport const one = (1 as number);\nexport const same = (x) => x;',
    'a.spec.ts': `import { one } from './box';\none;`,
  };
  test.each([
    ['size: number = 1;', 'size: number = 1; declare label: string;', ['a']],
    ['1 as number', '1 satisfies number', ['a']],
    ['1 as number', '<number>1', ['a']],
    ['(x) =>', '<T>(x: T) =>', ['a']],
    ['1 as number', '1 as 1 | 2', []],
  ])('from %s to %s has the witnesses %j, since some compilers reject some of it', (from, to, witnesses) =>
    check({ files, change: { 'box.ts': [from, to] }, selects: [], witnesses }),
  );
});

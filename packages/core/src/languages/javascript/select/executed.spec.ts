// Edits that are easy to miss. Each is executed, to show that the test's result does change.
import { execute } from '@nx-impact/testing/programs/execute';
import { selectBetween } from '@nx-impact/testing/programs/search';

type Case = [name: string, files: Record<string, string>, edit: [file: string, from: string, to: string]];

const observe = (expression: string) => `import * as lib from './lib'; test(async () => ${expression});`;
const swapped: Case[2] = [
  'lib.js',
  `import './copy'; import './write';`,
  `import './write'; import './copy';`,
];
const copied = (state: string, write: string, copy: string) => ({
  'state.js': state,
  'write.js': `import './state'; import * as state from './state'; ${write};`,
  'copy.js': `import { it } from './state'; ${copy}`,
  'lib.js': `import './copy'; import './write'; export { copy } from './copy';`,
  'test.js': observe('JSON.stringify(lib.copy.x ?? lib.copy)'),
});
const dispatched = (call: string) => ({
  'lib.js': `export class A { run() { return 1; } }\nexport function go(it, key) { ${call} }`,
  'test.js': observe(`lib.go(new lib.A(), 'RUN'.toLowerCase())`),
});

const cases: Case[] = [
  [
    'a cycle is entered at a barrel that a statement then reads too early',
    {
      'one.js': 'export const one = 1;',
      'use.js': `import { one } from './barrel'; if (one.one !== 1) throw new Error();`,
      'barrel.js': `import './use'; import * as one from './one'; export { one };`,
      'lib.js': `import './one'; import './use'; import './barrel';`,
      'test.js': `import './lib'; test(async () => 1);`,
    },
    ['lib.js', `import './use'; import './barrel';`, `import './barrel'; import './use';`],
  ],
  [
    'a barrel passes on a function in place of its namespace',
    {
      'f.js': 'export default () => 1;',
      'lib.js': `export * as f from './f';`,
      'test.js': observe('lib.f.default()'),
    },
    ['lib.js', '* as f', '{ default as f }'],
  ],
  [
    'a barrel stops passing on what a CommonJS module adds dynamically',
    {
      'old.js': 'Object.assign(module.exports, { f: 1 });',
      'lib.js': `import './old'; export * from './old';`,
      'test.js': observe('lib.f'),
    },
    ['lib.js', `export * from './old';`, ''],
  ],
  [
    'a list is copied after a write',
    copied('export const it = [];', 'state.it.push(1)', 'export const copy = [...it];'),
    swapped,
  ],
  [
    'a property is read after a write',
    copied('export const it = { x: 0 };', 'state.it.x = 1', 'export const copy = it.x;'),
    swapped,
  ],
  [
    'a variable is read after a write',
    copied(
      'export let it = 0; export const set = () => { it = 1; };',
      'state.set()',
      'export const copy = it;',
    ),
    swapped,
  ],
  [
    'the environment is read after a write',
    copied(
      'export const it = (globalThis.process = { env: { A: 0 } });',
      'process.env.A = 1',
      'export const copy = [process.env.A, !it];',
    ),
    swapped,
  ],
  [
    'a property is read before a write that is part of the function',
    {
      'lib.js':
        'function f() {}\nf.prototype.x = 1;\nexport const copy = f.prototype;\nf.displayName = 1;\nexport const shown = f.displayName;',
      'test.js': observe('lib.shown'),
    },
    [
      'lib.js',
      'f.displayName = 1;\nexport const shown = f.displayName;',
      'export const shown = f.displayName;\nf.displayName = 1;',
    ],
  ],
  [
    'a default import stops being the whole of a CommonJS module',
    { 'lib.js': 'exports.x = 1;', 'test.js': `import lib from './lib'; test(async () => lib.x);` },
    ['lib.js', 'exports.x', 'exports.__esModule = true; exports.x'],
  ],
  [
    'a proxy calls a handler that it was given',
    {
      'lib.js':
        'export class A { has() { return true; } }\nexport const wrap = (handler) => new Proxy({}, handler);',
      'test.js': observe(`'x' in lib.wrap(new lib.A())`),
    },
    ['lib.js', 'true', 'false'],
  ],
  [
    'a method is fetched by a computed name',
    dispatched('const f = it[key]; return f.call(it);'),
    ['lib.js', '1', '2'],
  ],
  [
    'a method is taken by a computed pattern',
    dispatched('const { [key]: f } = it; return f();'),
    ['lib.js', '1', '2'],
  ],
  ['a method is bound by a computed name', dispatched('return it[key].bind(it)();'), ['lib.js', '1', '2']],
  [
    'a method is fetched by reflection',
    dispatched('return Reflect.get(it, key).call(it);'),
    ['lib.js', '1', '2'],
  ],
  [
    'an export is renamed to shadow a global that a function reads',
    {
      'lib.js': `const other = () => 1;\nexport const f = () => escape(' ');`,
      'test.js': observe('lib.f()'),
    },
    ['lib.js', 'other', 'escape'],
  ],
  [
    'a constant becomes one that an assignment cannot change',
    { 'lib.js': 'let n = 0;\nexport const f = () => ++n;', 'test.js': observe('lib.f()') },
    ['lib.js', 'let', 'const'],
  ],
  [
    'a CommonJS export is replaced after another has copied it',
    { 'lib.js': 'exports.a = 1;\nexports.b = exports.a;\nexports.a = 2;', 'test.js': observe('lib.b') },
    ['lib.js', 'exports.b = exports.a;\nexports.a = 2;', 'exports.a = 2;\nexports.b = exports.a;'],
  ],
  [
    'a variable is declared again before it is copied',
    { 'lib.js': 'var a = 1;\nexport const b = a;\nvar a = 2;', 'test.js': observe('lib.b') },
    ['lib.js', 'export const b = a;\nvar a = 2;', 'var a = 2;\nexport const b = a;'],
  ],
  [
    'a module that is imported lazily becomes thenable',
    { 'lib.js': 'export const x = 1;', 'test.js': `test(async () => (await import('./lib')).x);` },
    ['lib.js', 'export', 'export const then = (done) => done({});\nexport'],
  ],
  [
    'a method of an object reaches its sibling through a function that it is given to',
    {
      'lib.js': 'const o = { a: () => 1, b: () => 2 };\nexport const { ...rest } = o;',
      'test.js': observe('lib.rest.b()'),
    },
    ['lib.js', '2', '3'],
  ],
];

test.each(cases)('a test is selected when %s', async (_, files, [file, from, to]) => {
  const before = { files, tests: ['test.js'], native: false, sites: 0 };
  const after = { ...before, files: { ...files, [file]: files[file].replace(from, to) } };
  const [result] = await execute(before);
  expect(result).toBeDefined();
  expect(await execute(after)).not.toEqual([result]);
  expect([...(await selectBetween(before, after))]).toEqual(['test.js']);
});

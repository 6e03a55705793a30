import { extract } from './extract';

const exportsOf = (code, extension = '.ts') => Object.fromEntries(extract(extension, code).exports);

describe('an ES module', () => {
  test('exports every name that a declaration binds', () => {
    const code = 'export const { a, b: [c], ...rest } = source; export function f() {} export type T = 1;';

    expect(Object.keys(exportsOf(code))).toEqual(['a', 'c', 'rest', 'f', 'T']);
  });

  test('exports a local name under another', () => {
    expect(exportsOf('const a = 1; class B {} export { a as one, type B };')).toEqual({
      one: { to: 'a' },
      B: { to: 'B', form: 'type' },
    });
  });

  test('passes on a name, a namespace or everything', () => {
    const code = `export { a as b } from './a'; export * as all from './b'; export * from './c';`;
    const { stars, requests, units } = extract('.ts', code);

    expect(exportsOf(code)).toEqual({ b: { to: 0, path: ['a'] }, all: { to: 1 } });
    expect(stars).toEqual([2]);
    expect(requests.map(({ reexport }) => reexport)).toEqual([true, true, true]);
    expect(units).toEqual([]);
  });

  test.each([
    ['a named function', 'export default function run() {}', { to: 'run' }],
    ['an expression', 'export default () => 1;', { to: 'default' }],
    ['a copy of an earlier name', 'let a = 1; export default a;', { to: 'a', form: 'copy' }],
    ['a name that is read too early', 'export default a; let a = 1;', { to: 'default' }],
  ])('may have %s as its default', (_, code, target) => {
    expect(exportsOf(code)).toEqual({ default: target });
  });
});

describe('a CommonJS module', () => {
  test.each([
    'exports.a = 1; module.exports.b = 2;',
    'module.exports = { a: 1, b() {} };',
    'module.exports = { a: 1 }; module.exports.b = 2;',
  ])('has an export for each name in `%s`', (code) => {
    expect(exportsOf(code, '.js')).toEqual({ a: { to: 'exports.a' }, b: { to: 'exports.b' } });
    expect(extract('.js', code).commonJs).toBe(true);
  });

  test.each([
    'module.exports = function () {};',
    'module.exports = { ...others, a: 1 };',
    'module.exports = { get a() { return 1; } };',
    'module.exports = { [key]: 1 };',
    'export = { a: 1 };',
  ])('has one whole export in `%s`', (code) => {
    expect(exportsOf(code)).toEqual({ 'module.exports': { to: 'module.exports' } });
  });

  test('passes on what it requires as a barrel does', () => {
    const { imports, units } = extract('.js', `exports.add = require('./math').add;`);

    expect(imports).toEqual([['exports.add', { to: 0, path: ['add'], form: 'copy' }]]);
    expect(units).toEqual([]);
  });

  test('copies the names that it takes from a `require`', () => {
    const { imports } = extract('.js', `const math = require('./a'); const { b: c } = require('./b');`);

    expect(imports).toEqual([
      ['math', { to: 0 }],
      ['c', { to: 1, path: ['b'], form: 'copy' }],
    ]);
  });

  test('is not made by a variable that is only called `exports`', () => {
    const facts = extract('.js', 'const exports = {}; exports.a = 1;');

    expect(facts.exports).toEqual([]);
    expect(facts.commonJs).toBeUndefined();
  });
});

test.each([
  ['interface Window { a: 1 }', true],
  ['export {}; declare global { interface Window { a: 1 } }', true],
  [`import 'a'; declare module 'a' { const b: 1; }`, true],
  ['export interface Window { a: 1 }', undefined],
])('whether `%s` declares types for other files is %s', (code, ambient) => {
  expect(extract('.ts', code).ambient).toBe(ambient);
});

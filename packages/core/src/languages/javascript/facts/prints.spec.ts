import fc from 'fast-check';
import { extract } from './extract';

const unitOf = (code) => extract('.tsx', code).units[0];

test.each([
  ['a + b', 'b + a'],
  ['(a + b) * c', 'a + b * c'],
  ['1', `'1'`],
  ['1', '1n'],
  ['1e999', 'null'],
  ['/a/', '/a/g'],
  ['a.b', 'a?.b'],
  ['a.b', 'a[b]'],
  ['a()', 'a?.()'],
  ['a?.b.c', '(a?.b).c'],
  ['a++', '++a'],
  ['[a, , b]', '[a, b]'],
  ['[[a], b]', '[[a, b]]'],
  ['`a b`', '`a  b`'],
  ['tag`\\n`', 'tag`\\x0a`'],
  ['{ __proto__ }', '{ __proto__: __proto__ }'],
  ['() => a', 'async () => a'],
  ['() => { return a; }', '() => { return\na; }'],
  ['<p>a b</p>', '<p>a  b</p>'],
  ['class { a = 1; }', 'class { static a = 1; }'],
  ['class { a; }', 'class { declare a; }'],
  ['class { constructor(a) {} }', 'class { constructor(private a) {} }'],
  ['class { @d a: A; }', 'class { @d a: B; }'],
])('`%s` and `%s` may run differently, and have different prints', (one, other) => {
  expect(unitOf(`const x = ${one};`).print).not.toBe(unitOf(`const x = ${other};`).print);
});

test.each([
  [`'a'`, '"a"'],
  ['1000', '1_000'],
  ['{ a }', '{ a: a }'],
  ['a => a', '(a) => (a)'],
  ['[a]', '[a,]'],
  ['<p>a b</p>', '<p>\n  a\n  b\n</p>'],
])('`%s` and `%s` are two spellings with one print', (one, other) => {
  expect(unitOf(`const x = ${one};`).print).toBe(unitOf(`const x = ${other};`).print);
});

test('an edit to a method changes the print of that method alone', () => {
  const printsOf = (value) => {
    const cart = unitOf(`class Cart { total() { return ${value}; } size() { return 0; } }`);
    return [cart, ...cart.members].map(({ print }) => print);
  };
  const [before, after] = [printsOf(1), printsOf(2)];

  expect(before.map((print, index) => print !== after[index])).toEqual([false, true, false]);
});

test('a body is part of the signature only where the return type is inferred from it', () => {
  const signatureOf = (type, value) => unitOf(`function f()${type} { return ${value}; }`).signature;

  expect(signatureOf(': number', 1)).toBe(signatureOf(': number', 2));
  expect(signatureOf(': number', 1)).not.toBe(signatureOf(': unknown', 1));
  expect(signatureOf('', 1)).not.toBe(signatureOf('', 2));
});

test.each([
  [`'use strict';`, true],
  ['/** @jest-environment jsdom */', true],
  ['// @vitest-environment jsdom', true],
  ['/** @jsx h */', true],
  ['// A remark.', false],
])('whether `%s` applies to the whole file is %s', (header, applies) => {
  expect(extract('.js', `${header}\nexport const a = run();`).directives !== '').toBe(applies);
});

test.each([
  ['.ts', '// @ts-expect-error', true],
  ['.ts', '/** @type {string} */', false],
  ['.js', '/** @type {string} */', true],
])('whether the checker of a %s file reads `%s` is %s', (extension, comment, reads) => {
  const typedOf = (code) => extract(extension, code).typed;

  expect(typedOf(`${comment}\nlet a = 1;\n`) !== typedOf('let a = 1;\n')).toBe(reads);
});

describe('in any program', () => {
  /** What may stand at each mark of a program without changing what runs. The first is the plain choice. */
  const FILLINGS = {
    _: [' ', '\n', '\r\n\t', ' /* a; */ ', ' // b }\n'],
    TYPE: ['', ': number', ': Array<{ a: 1 }>', ': typeof c'],
    CAST: ['', '!', ' as unknown', ' satisfies T'],
    GENERIC: ['', '<T>'],
    MODIFIER: ['', 'private', 'readonly'],
    ERASED: ['', ';', 'type L = 1;', 'interface I { a: 1 }'],
  };
  const MARK = new RegExp(Object.keys(FILLINGS).join('|'), 'g');

  const { expression } = fc.letrec((tie) => {
    const pair = fc.tuple(tie('expression'), tie('expression'));
    const shapes = [
      (a, b) => `(_${a}_+_${b}_)`,
      (a, b) => `[_${a}_,_${b}_]`,
      (a, b) => `(_{_key_:_${a}_,_...${b}_}_)`,
      (a, b) => `(${a}_?_${b}_:_null)`,
      (a, b) => `call GENERIC(_${a}_,_${b}_)`,
      (a, b) => `(${a}CAST)_.at(${b})`,
      (a, b) => `((_p TYPE_=_${a})TYPE =>_${b})`,
      (a, b) => `(function GENERIC(p TYPE)TYPE_{ ERASED_let q TYPE_=_${a};_return ${b}_}_)`,
    ];
    const compound = fc.tuple(fc.constantFrom(...shapes), pair).map(([shape, [a, b]]) => shape(a, b));
    return { expression: fc.oneof({ maxDepth: 3 }, fc.constantFrom('1', `'text'`, 'c', 'c.d'), compound) };
  });
  const program = fc.tuple(expression, expression, expression, expression).map(
    ([value, result, field, method]) => `_const c TYPE_=_${value};_
      export function f GENERIC(_x TYPE_)TYPE_{_return ${result};_}_
      export class K GENERIC_{_MODIFIER field TYPE_=_${field};_run(_)TYPE_{ ERASED_void ${method};_}_}_`,
  );

  /** Every print of what runs, as the file loads or later. */
  const runtimePrintsOf = (code) =>
    extract('.ts', code)
      .units.flatMap((unit) => [unit, ...(unit.members ?? [])])
      .map(({ name, print, outside, loading, result, bodies = [] }) => ({
        name,
        prints: [print, outside, loading?.print, result?.print],
        bodies: bodies.map(([, , , , head, body]) => [head, body]),
      }));

  test('comments, layout and erased types never change a runtime print', () => {
    const property = fc.property(program, fc.infiniteStream(fc.nat()), (marked, choices) => {
      const plain = marked.replace(MARK, (mark) => FILLINGS[mark][0]);
      const filled = marked.replace(MARK, (mark) => {
        const options = FILLINGS[mark];
        return options[choices.next().value % options.length];
      });
      const expected = runtimePrintsOf(plain);

      expect(expected.map(({ name }) => name)).toEqual(expect.arrayContaining(['c', 'f', 'K', 'run']));
      expect(runtimePrintsOf(filled)).toEqual(expected);
    });

    fc.assert(property, { seed: 14, numRuns: 100 });
  });
});

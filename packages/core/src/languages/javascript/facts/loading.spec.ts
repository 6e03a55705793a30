import { extract } from './extract';

/** What evaluating the last unit does, in some code that has imported `a`. */
const loadingOf = (code) => extract('.ts', `import { a } from './a';\n${code}`).units.at(-1).loading;

test.each(['function f() { a(); }', 'interface I {}', 'declare const x: 1;'])(
  'nothing is evaluated for `%s`',
  (code) => {
    expect(loadingOf(code)).toBeUndefined();
  },
);

test.each([
  'const x = { list: [1, `b`], run: () => a() };',
  'const x = new Map([[1, 2]]);',
  `const x = Object.freeze({ id: Symbol('id') });`,
  'const x = typeof window;',
  'class X { field = a(); run() { a(); } }',
  'enum X { A = 1, B = A << 1 }',
])('evaluating `%s` has no effect', (code) => {
  expect(loadingOf(code)).toEqual({ print: expect.any(String) });
});

test.each([
  'const x = a();',
  'const x = new a();',
  'const x = a`text`;',
  'const x = window.name;',
  'const x = [x];',
  'const Map = a; const x = new Map();',
  'class X { static field = a(); }',
  '@a class X {}',
])('evaluating `%s` may throw or change something', (code) => {
  expect(loadingOf(code).runs).toBe('effect');
});

test.each([
  'a(() => 1);',
  'class X { static { a(); } }',
  'const [x] = a;',
  'const x = await a;',
  'const x = { get b() { return 1; }, c: a() };',
])('evaluating `%s` may run any of its code', (code) => {
  expect(loadingOf(code).runs).toBe('whole');
});

test.each([
  ['const x = a.b;', 'read'],
  ['const x = `${a}`;', 'convert'],
  ['const x = [...a];', 'iterate'],
  ['class X extends a {}', 'extend'],
])('`%s` is harmless only if the import is safe to %s', (code, need) => {
  expect(loadingOf(code).runs).toBeUndefined();
  expect(loadingOf(code).checks).toMatchObject([{ to: 'a', need }]);
});

test('a call records which arguments hold names, and which hold functions', () => {
  expect(loadingOf('const b = 1; const x = a(0, b, () => 1);').calls).toEqual([
    {
      callee: { to: 'a' },
      form: 'direct',
      inputs: [
        { index: 1, targets: [{ to: 'b' }] },
        { index: 2, targets: [], closures: true },
      ],
    },
  ]);
});

test('a read of the environment is noted', () => {
  expect(loadingOf('const x = process.env.MODE;').readsEnvironment).toBe(true);
});

test('the print covers what is evaluated, and not the bodies of functions', () => {
  const printOf = (now, later) => loadingOf(`const x = a(${now}, () => ${later});`).print;

  expect(printOf(1, 1)).toBe(printOf(1, 2));
  expect(printOf(1, 1)).not.toBe(printOf(2, 1));
});

test('moving a constant past an effect changes its print, and moving a hoisted function does not', () => {
  const printOf = (code) => extract('.ts', code).units.find(({ name }) => name === 'x').print;

  expect(printOf('const x = 1; start();')).not.toBe(printOf('start(); const x = 1;'));
  expect(printOf('function x() {} start();')).toBe(printOf('start(); function x() {}'));
});

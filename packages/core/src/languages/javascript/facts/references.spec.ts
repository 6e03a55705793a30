import { extract } from './extract';

/** The last unit of some code that has imported `a`. */
const unitOf = (code) => extract('.tsx', `import { a } from './a';\n${code}`).units.at(-1);

/** Each reference as `use name.path`. A request stands as its index. */
const referencesOf = (code) =>
  unitOf(code).references.map(({ use, to, path = [] }) => `${use} ${[to, ...path].join('.')}`);

test.each([
  ['const x = a;', 'value a'],
  ['const x = { a };', 'value a'],
  ['const x = { [a]: 1 };', 'value a'],
  [`const x = a?.b!['c'];`, 'value a.b.c'],
  ['const x = a[key].b;', 'value a'],
  ['const { b } = a;', 'value a.b'],
  ['a.b();', 'call a.b'],
  ['a`text`;', 'call a'],
  ['const x = <a.B />;', 'call a.B'],
  ['new a();', 'new a'],
  ['class X extends a {}', 'extends a'],
  ['class X implements a {}', 'implements a'],
  ['let x: a.B;', 'type a.B'],
  ['@d class X { constructor(x: a) {} }', 'metadata a'],
])('`%s` refers to the import as `%s`', (code, reference) => {
  expect(referencesOf(code)).toEqual([reference]);
});

test('a repeated use is one reference with every place', () => {
  expect(unitOf('const x = [a,\n a];').references).toMatchObject([{ to: 'a', at: [2, 11, 3, 1] }]);
});

test.each([
  ['a parameter', 'function f({ b: [a] }) { return a; }'],
  ['a later constant', 'function f() { const g = () => a; const a = 1; }'],
  ['a `var` in a nested block', 'function f() { { var a; } return a; }'],
  ['a caught error', 'try {} catch (a) { a; }'],
  ['a loop variable', 'for (const a of []) a;'],
  ['the name of a function expression', 'const f = function a() { a(); };'],
  ['the name of a class expression', 'const f = class a { b = a; };'],
  ['a type parameter', 'function f<a>(x: a) {}'],
  ['a key, a property or a label', 'a: for (;;) { ({ a: 1 }).a; break a; }'],
])('%s is not the import of the same name', (_, code) => {
  expect(referencesOf(code)).toEqual([]);
});

test.each([
  ['after a block', 'function f() { { const a = 1; } return a; }'],
  ['after a loop', 'function f() { for (let a; ; ) {} return a; }'],
  ['in a default value', 'function f(x = a) { var a; }'],
  ['in the subject of a switch', 'switch (a) { case 1: let a; }'],
  ['outside a nested function', 'function f() { function g() { var a; } return a; }'],
  ['where it is only a type', 'function f<a>() { return a; }'],
])('a local name does not hide the import %s', (_, code) => {
  expect(referencesOf(code)).toEqual(['value a']);
});

test('`eval` may use any top-level name and any property', () => {
  const code = 'const b = 1; const f = (text) => eval(text);';

  expect(referencesOf(code)).toEqual(expect.arrayContaining(['value a', 'value b']));
  expect(unitOf(code).names).toContain('*');
});

test('a module in a local variable is followed name by name, until it escapes', () => {
  const loads = `const b = await import('./b');`;

  expect(referencesOf(`async function f() { ${loads} b.run(); }`)).toEqual(['load 1', 'call 1.run']);
  expect(referencesOf(`async function f() { ${loads} return b; }`)).toEqual(['load 1', 'value 1']);
});

test.each([
  ['x.total()', 'total'],
  ['{ const { total } = x; }', 'total'],
  [`call(x, 'total')`, 'total'],
  [`call(x, 'get' + key)`, 'get*'],
  ['x[key]', '[key]'],
  ['x[key]()', '*'],
  ['Object.getOwnPropertyNames(x)', '*'],
])('`%s` mentions the property `%s`', (body, name) => {
  expect(unitOf(`const f = (x, key) => ${body};`).names).toContain(name);
});

test('a numeric index mentions no property', () => {
  expect(unitOf('const f = (x, index: number) => x[index]();').names).toBeUndefined();
});

test('an instance is handed over to an import, even through a variable, but not to `expect`', () => {
  const handoversIn = (body) => unitOf(`class B {} function f() { ${body} }`).handovers;

  expect(handoversIn('const b = new B(); a({ b });')).toEqual([{ value: { to: 'B' }, callee: { to: 'a' } }]);
  expect(handoversIn('expect(new B());')).toBeUndefined();
});

import { extract } from './extract';

const unitsOf = (code) => extract('.ts', code).units;
const membersOf = (code) => unitsOf(code)[0].members?.map(({ name }) => name) ?? [];

test('each top-level name is a unit, and so is each other statement', () => {
  const code = `function run() {
    }
    const arrow = () => 1, count = 1;
    start();
    class Cart {}
    enum Size { Small }
    interface Item {}
    if (ready) stop();`;

  expect(unitsOf(code).map(({ name, kind, line, endLine }) => [name, kind, line, endLine])).toEqual([
    ['run', 'function', 1, 2],
    ['arrow', 'function', 3, 3],
    ['count', 'variable', 3, 3],
    ['<0>', 'statement', 4, 4],
    ['Cart', 'class', 5, 5],
    ['Size', 'enum', 6, 6],
    ['Item', 'type', 7, 7],
    ['<1>', 'statement', 8, 8],
  ]);
});

test.each([
  ['overloads', 'function a(x: 1): 1; function a(x) { return x; }', 'function'],
  ['a type and a value', 'type a = 1; const a = 1;', 'variable'],
  ['a function and its properties', `function a() {} a.displayName = 'A';`, 'function'],
])('%s of one name are one unit', (_, code, kind) => {
  expect(unitsOf(code)).toMatchObject([{ name: 'a', kind }]);
});

test('the later names of a destructuring depend on the first, which holds the code', () => {
  const [, first, second] = unitsOf('function make() {} const { a, b } = make();');

  expect(first.references).toMatchObject([{ to: 'make', use: 'call' }]);
  expect(second.references).toMatchObject([{ to: 'a' }]);
});

test('methods, accessors and private functions are members of their class', () => {
  const code = `class Cart {
    total() {}
    static empty() {}
    get size() {}
    set size(value) {}
    #round = () => 1;
  }`;

  expect(unitsOf(code)[0].members.map(({ name, sets }) => [name, sets])).toEqual([
    ['total', undefined],
    ['empty', undefined],
    ['size', true],
    ['#round', undefined],
  ]);
});

test.each([
  'constructor() {}',
  'format = () => 1;',
  '@Get() list() {}',
  '[Symbol.iterator]() {}',
  `'user:created'() {}`,
])('`%s` can run without a mention of its name, so it stays with its class', (member) => {
  expect(membersOf(`class Cart { ${member} }`)).toEqual([]);
});

test('the functions of a constant object are members, unless one can reach the others through `this`', () => {
  expect(membersOf('const api = { get() {}, put: () => 1, port: 80 };')).toEqual(['get', 'put']);
  expect(membersOf('const api = { get() {}, put() { this.get(); } };')).toEqual([]);
  expect(membersOf('let api = { get() {} };')).toEqual([]);
});

test('what a method refers to belongs to the method and not to its class', () => {
  const [cart] = unitsOf('class Cart { total() { return tax; } } const tax = 1;');

  expect(cart.references).toEqual([]);
  expect(cart.members[0].references).toMatchObject([{ to: 'tax' }]);
});

test('a constructor that only binds a method does not mention it', () => {
  const [cart] = unitsOf('class Cart { constructor() { this.add = this.add.bind(this); } add() {} }');

  expect(cart.bound).toEqual(['add']);
  expect(cart.names).toBeUndefined();
});

test.each([
  ['Error', true],
  ['mixin(Base)', true],
  ['Base', undefined],
])('whether a class that extends `%s` has a parent that cannot be followed is %s', (parent, foreign) => {
  expect(unitsOf(`class A extends ${parent} {} class Base {}`)[0].foreignHeritage).toBe(foreign);
});

test('a function keeps the arguments that it only wraps', () => {
  const [wrap] = unitsOf('function wrap(later, now) { now(); return () => later(); }');

  expect(wrap.keeps).toContain(0);
  expect(wrap.keeps).not.toContain(1);
});

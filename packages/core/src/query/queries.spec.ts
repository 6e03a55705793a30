import { indexShop } from '@nx-impact/testing/shop';
import type { SymbolGraph } from '../model/graph';
import type { Project } from '../model/workspace';
import { impactOf } from './impact';
import { findSymbol } from './lookup';
import { pathBetween } from './path';
import { calleesOf, referencesTo } from './references';
import { statsOf } from './stats';

let graph: SymbolGraph;
let projects: readonly Project[];
beforeAll(async () => {
  ({ graph, projects } = await indexShop({
    'web/src/léger été.ts': `export const clear = () => even(1);
function even(n) { return odd(n); }
function odd(n) { return even(n) + missing.unheardOf(); }
export class A { reset() {} }
export class B { reset() {} }
export const wipe = (it) => it.reset();`,
    'web/src/broken.ts': 'export function (',
  }));
});
const find = (text: string) => findSymbol(graph, text);

test.each([
  ['add', 'math/src/math.ts#add'],
  ['math/src/math.ts#add', 'math/src/math.ts#add'],
  ['./math/src/math.ts#add', 'math/src/math.ts#add'],
  ['math.ts#add', 'math/src/math.ts#add'],
  ['Cart.total', 'cart/src/cart.ts#Cart.total'],
  ['total', 'cart/src/cart.ts#Cart.total'],
  ['clear', 'web/src/léger été.ts#clear'],
  ['cart/src/cart.ts:4', 'cart/src/cart.ts#Cart.total'],
  ['cart.ts:4:12', 'cart/src/cart.ts#Cart.total'],
  ['cart/src/cart.ts:2', 'cart/src/cart.ts#Cart'],
  ['cart/src/cart.ts:1', 'cart/src/cart.ts'],
  ['cart.ts', 'cart/src/cart.ts'],
])('%s means %s', (text, id) => expect(find(text).id).toBe(id));

test('an ambiguous name lists the candidates', () => {
  expect(() => find('reset')).toThrow(/ambiguous.*\n.*#A\.reset \(method, line 4\)\n.*#B\.reset/);
  expect(() => find('index.ts:1')).toThrow(/cart\/src\/index\.ts.*\n.*math\/src\/index\.ts/);
});

test('an unknown name suggests the nearest, if any is near', () => {
  expect(() => find('chekout')).toThrow('Did you mean checkout?');
  expect(() => find('totla')).toThrow('Did you mean Cart.total?');
  expect(() => find('math/src/math.ts#ad')).toThrow('Did you mean math/src/math.ts#add?');
  expect(() => find('zzzzzzzzzz')).toThrow('Give a name');
});

test('a line of a file that did not parse is refused with the reason', () => {
  expect(() => find('web/src/broken.ts:1')).toThrow('syntax error');
});

test('impact lists dependents by depth, and only the tests that they reach', () => {
  const { symbols, tests } = impactOf(graph, find('add'));
  expect(symbols.map(({ id, depth }) => `${depth} ${id}`)).toEqual([
    '1 cart/src/cart.ts#Cart.total',
    '2 cart/src/cart.ts#Cart',
    '2 web/src/checkout.ts#checkout',
    '3 web/src/checkout.spec.ts',
  ]);
  expect(tests).toEqual([{ file: 'web/src/checkout.spec.ts', depth: 3 }]);
  expect(impactOf(graph, find('add'), 1)).toMatchObject({ symbols: [{ depth: 1 }], tests: [] });
});

test("a file's impact is that of all its symbols", () => {
  expect(impactOf(graph, find('math.ts')).tests.map(({ file }) => file)).toEqual([
    'math/src/round.spec.ts',
    'web/src/checkout.spec.ts',
  ]);
});

test('a cycle ends, and a symbol is not its own dependent', () => {
  expect(impactOf(graph, find('even')).symbols.map(({ id }) => id.split('#')[1])).toEqual(['clear', 'odd']);
});

test('a reference has its place and the method that resolved it', () => {
  expect(referencesTo(graph, find('add')).references).toEqual([
    {
      source: 'cart/src/cart.ts#Cart.total',
      target: 'math/src/math.ts#add',
      relation: 'calls',
      method: 'import',
      ambiguous: false,
      file: 'cart/src/cart.ts',
      line: 4,
      column: 11,
    },
  ]);
});

test('callees include those of members, every candidate of a tie, and what is unresolved', () => {
  expect(calleesOf(graph, find('Cart')).calls).toMatchObject([{ target: 'math/src/math.ts#add' }]);
  expect(calleesOf(graph, find('wipe')).calls).toMatchObject([{ ambiguous: true }, { ambiguous: true }]);
  expect(calleesOf(graph, find('odd')).unresolved).toMatchObject([{ name: 'unheardOf' }]);
});

test('a path is the same from either end', () => {
  const path = pathBetween(graph, find('checkout'), find('add'));
  expect(path.steps.map(({ target, line }) => `${line} ${target}`)).toEqual([
    '4 cart/src/cart.ts#Cart.total',
    '4 math/src/math.ts#add',
  ]);
  expect(pathBetween(graph, find('add'), find('checkout'))).toEqual(path);
  expect(pathBetween(graph, find('checkout'), find('round'))).toMatchObject({ found: false, steps: [] });
});

test('stats count a tie once, and name what did not parse and the hotspots', () => {
  const { languages, unparsed, hotspots, coupledProjects } = statsOf(graph, projects);
  expect(languages).toMatchObject([
    { language: 'javascript', files: 9, symbols: { class: 3, method: 4 }, ambiguous: 1 },
  ]);
  expect(languages[0]!.unresolved).toMatchObject({ 'unknown receiver': 2 });
  expect(unparsed).toMatchObject([{ file: 'web/src/broken.ts' }]);
  expect(hotspots[0]).toMatchObject({ id: 'web/src/léger été.ts#even', callers: 2, callees: 1 });
  expect(coupledProjects).toEqual([{ id: 'cart', callers: 1, callees: 1, score: 1, instability: 0.5 }]);
});

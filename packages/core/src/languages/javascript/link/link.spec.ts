import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { createRepository, type Files } from '@nx-impact/testing/repository';
import { buildGraph } from '../../../graph/build';
import type { SymbolGraph } from '../../../model/graph';
import type { Workspace } from '../../../model/workspace';
import { openSnapshot } from '../../../snapshot/open';

const graphAt = async (root: string, revision?: string) =>
  buildGraph(await openSnapshot(root, revision), { root, projects: [] } as unknown as Workspace);
const graphOf = (files: Files) => graphAt(createRepository(files).root);

/** What a symbol refers to, resolved or not. */
function linksFrom({ edges, unresolved }: SymbolGraph, id: string) {
  return [
    ...edges
      .filter(({ source }) => source === id)
      .map(
        (edge) => `${edge.relation} ${edge.target} ${edge.loads ?? edge.method}${edge.ambiguous ? '?' : ''}`,
      ),
    ...unresolved.filter(({ source }) => source === id).map(({ name, reason }) => `${name}: ${reason}`),
  ].sort();
}

test('files, declarations and members are nodes, and statements are not', async () => {
  const { nodes } = await graphOf({
    'a.ts': `export function f() {}
const hidden = 1;
export class C { constructor() {} m() {} @Get() route() {} arrow = () => 1; field = 2; }
export interface I {}
enum E { A }
const o = { g() { return this; } };
f();`,
  });
  expect(
    [...nodes.values()].map((node) => `${node.id} ${node.kind} ${node.line} ${node.exported}`).sort(),
  ).toEqual([
    'a.ts file 1 false',
    'a.ts#C class 3 true',
    'a.ts#C.arrow method 3 true',
    'a.ts#C.constructor method 3 true',
    'a.ts#C.m method 3 true',
    'a.ts#C.route method 3 true',
    'a.ts#E enum 5 false',
    'a.ts#I type 4 true',
    'a.ts#f function 1 true',
    'a.ts#hidden variable 2 false',
    'a.ts#o variable 6 false',
    'a.ts#o.g method 6 false',
  ]);
});

test('a reference through barrels, aliases, namespaces and CommonJS leads to the declaration, from where it is written', async () => {
  const graph = await graphOf({
    'tsconfig.json': JSON.stringify({ compilerOptions: { paths: { lib: ['./index.ts'] } } }),
    'math.ts': 'export const add = () => 1; export const zero = 0; export type N = number;',
    'old.js': 'function inc() {}\nmodule.exports = { inc };',
    'index.ts': `export { add as plus } from './math'; export * as math from './math'; export * from './old';`,
    'use.ts': `import { plus, math, inc } from 'lib';
export function use(n: math.N) {
  plus(); inc.call(null);
  return [math.zero].map((plus) => plus);
}`,
  });
  expect(linksFrom(graph, 'use.ts#use')).toEqual([
    'calls math.ts#add import',
    'calls old.js#inc import',
    'map: external',
    'references math.ts#zero import',
    'type-reference math.ts#N import',
  ]);
  expect(graph.edges.find(({ target }) => target === 'math.ts#add')).toMatchObject({
    file: 'use.ts',
    line: 3,
    column: 2,
  });
  expect(graph.nodes.get('old.js#inc')?.exported).toBe(true);
});

test('an edge between files says when its target loads', async () => {
  const graph = await graphOf({
    ...Object.fromEntries(['a', 'b', 'c', 'd', 'e'].map((name) => [`${name}.ts`, 'export class X {}'])),
    'data.json': '1',
    'view.vue': '<script setup>console.log(1)</script>',
    'main.ts': `import './a'; import type { X } from './b'; import { X as Y } from './c'; export * from './d';
import './data.json'; import './gone'; import 'node:fs';
export const load = (x: X, y: Y) => import('./e');`,
  });
  expect(linksFrom(graph, 'main.ts')).toEqual([
    './gone: no such file',
    'imports a.ts eagerly',
    'imports b.ts never',
    'imports c.ts never',
    'imports data.json eagerly',
    'imports e.ts lazily',
    'node:fs: external',
    're-exports d.ts eagerly',
  ]);
  expect(graph.edges.every(({ source, target }) => graph.nodes.has(source) && graph.nodes.has(target))).toBe(
    true,
  );
});

test('a method call resolves wherever the class of its receiver is evident', async () => {
  const graph = await graphOf({
    'base.ts': `export interface Shape {}
export class Base { static make() {} run() {} stop() {} }
export const shared = new Base();
export const tools = { fix() {} };`,
    'child.ts': `import { inject, Thing } from 'framework';
import { Base, type Shape, shared, tools } from './base';
export class Child extends Base implements Shape {
  injected = inject(Base);
  constructor(private given: Base, private thing: Thing) { super(); this.given.run(); }
  run() { super.run(); this.stop(); this.own(); }
  own = () => { this.injected.stop(); this.thing.run(); };
}
export function use(base: Base) { base.run(); new Child().run(); Base.make(); tools.fix(); shared.stop(); }`,
  });
  const calls = (name: string) =>
    linksFrom(graph, `child.ts#${name}`).filter((link) => /^(calls|run|inherits)/.test(link));
  expect(calls('Child')).toEqual(['inherits base.ts#Base import', 'inherits base.ts#Shape import']);
  expect(calls('Child.constructor')).toEqual(['calls base.ts#Base.run import']);
  expect(calls('Child.run')).toEqual([
    'calls base.ts#Base.run import',
    'calls base.ts#Base.stop import',
    'calls child.ts#Child.own scope',
  ]);
  expect(calls('Child.own')).toEqual(['calls base.ts#Base.stop import', 'run: external']);
  expect(calls('use')).toEqual([
    'calls base.ts#Base.make import',
    'calls base.ts#Base.run import',
    'calls base.ts#Base.stop import',
    'calls base.ts#tools.fix import',
    'calls child.ts#Child scope',
    'calls child.ts#Child.run scope',
  ]);
});

test("a method that a library's value has too is not guessed from its name alone", async () => {
  const graph = await graphOf({
    'a.ts': 'export const use = (x) => x.subscribe();',
    'b.ts': `import './store'; export const use = (x) => x.subscribe();`,
    'store.ts': 'export class Store { subscribe() {} }',
    'z.ts': `import { Subject } from 'rxjs'; export function f() { const s = new Subject(); s.subscribe(); }`,
  });
  expect(linksFrom(graph, 'a.ts#use')).toEqual(['subscribe: unknown receiver']);
  expect(linksFrom(graph, 'b.ts#use')).toEqual(['calls store.ts#Store.subscribe import-path']);
});

test('other method calls are marked as guesses, and what is left keeps its reason', async () => {
  const graph = await graphOf({
    'lib/a.ts': 'export class A { total() {} save() {} push() {} } export class B { save() {} }',
    'lib/empty.ts': 'export {};',
    'use.ts': `import * as empty from './lib/empty';
export const use = (x) => [x.total(), x.save(), x.push(), x.nothing(), empty.gone, empty];`,
  });
  expect(linksFrom(graph, 'use.ts#use')).toEqual([
    'calls lib/a.ts#A.save kind?',
    'calls lib/a.ts#A.total unique',
    'calls lib/a.ts#B.save kind?',
    'empty.gone: no such export',
    'empty: a whole module',
    'nothing: unknown receiver',
    'push: external',
  ]);
});

test("a global's method is not taken for the workspace's namesake", async () => {
  const graph = await graphOf({
    'a.ts': 'export class Spy { fn() {} }\nexport const f = () => jest.fn();',
    'b.ts': `import { Spy } from './a';\nexport const h = (spy) => spy.fn();`,
  });
  expect(linksFrom(graph, 'a.ts#f')).toEqual(['fn: external']);
  expect(linksFrom(graph, 'b.ts#h')).toEqual(['calls a.ts#Spy.fn import-path']);
});

test('circular aliases and inheritance end, and a syntax error costs only its own file', async () => {
  const graph = await graphOf({
    'a.js': `const b = require('./b'); exports.x = b.x; class A extends b.B { m() { this.none(); b.x(); } } exports.A = A;`,
    'b.js': `const a = require('./a'); exports.x = a.x; class B extends a.A {} exports.B = B;`,
    'bad.ts': 'export const = (',
  });
  expect(linksFrom(graph, 'a.js#A.m')).toEqual(['b.x: no such export', 'none: unknown receiver']);
  expect(graph.unparsed.map(({ file }) => file)).toEqual(['bad.ts']);
});

test('a commit gives the graph that its checkout gave, and comments change no fingerprint', async () => {
  const { root, write } = createRepository({
    'a.js': `import { b } from './b'; export const a = () => b();`,
    'b.js': 'export const b = () => 1;',
  });
  const before = await graphAt(root);
  write({ 'a.js': ['=> b()', '=>  /* why */ b()'], 'b.js': null });
  rmSync(join(root, '.nx/impact/javascript-graph'), { recursive: true });
  expect(await graphAt(root, 'HEAD')).toEqual(before);
  const { nodes } = await graphAt(root);
  for (const id of ['a.js', 'a.js#a'])
    expect(nodes.get(id)?.fingerprint).toBe(before.nodes.get(id)?.fingerprint);
});

test('a cached graph has the bytes of a fresh one, and does not outlive an edit', async () => {
  const { root, write } = createRepository({
    'a.ts': `import type { B } from './b'; import 'pkg'; export const a = (x: B, y) => y.save();`,
    'b.ts': 'export class B { save() {} } export class C { save() {} }',
    'bad.ts': '(',
  });
  const bytes = async () =>
    JSON.stringify(await graphAt(root), (_, value) => (value instanceof Map ? [...value] : value));
  const fresh = await bytes();
  expect(await bytes()).toBe(fresh);
  write({ 'b.ts': ['class C', 'class D'] });
  expect(await bytes()).toContain('b.ts#D.save');
});

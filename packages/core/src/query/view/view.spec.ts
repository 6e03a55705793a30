import { indexShop } from '@nx-impact/testing/shop';
import { toDot, toMermaid } from '../../export/diagrams';
import type { Selection, Step } from '../../model/selection';
import { findSymbol } from '../lookup';
import { affectedView } from './affected';
import { neighbourhood } from './neighbourhood';
import type { Drawing } from './view';

const callers = Array.from({ length: 10 }, (_, i) => `export const user${i} = () => round(${i});`);
const indexed = indexShop({
  'math/src/users.ts': `import { round } from './math';\n${callers.join('\n')}`,
  'web/src/price.ts': `import { round } from '@shop/math';\nexport const price = () => round(1);`,
});

async function around(focus: string | undefined, depth = 1, maxNodes = 40) {
  const { graph, projects } = await indexed;
  const project = projects.find(({ name }) => name === focus);
  const at = project ? { project } : focus ? { symbol: findSymbol(graph, focus) } : undefined;
  return neighbourhood({ graph, projects, maxNodes }, at, depth);
}

function arrows({ nodes, edges }: Drawing) {
  const nameOf = (id: string) => nodes.find((node) => node.id === id)!.name;
  return edges.map(({ source, target }) => `${nameOf(source)} > ${nameOf(target)}`).sort();
}

test('a focus shows both directions, up to the depth', async () => {
  expect(arrows(await around('Cart.total'))).toEqual(['Cart.total > add', 'checkout > Cart.total']);
  expect(arrows(await around('add', 2))).toEqual(['Cart.total > add', 'checkout > Cart.total']);
  expect(arrows(await around('add', 1))).toEqual(['Cart.total > add']);
});

test('a project is shown with its neighbours, and no focus shows what joins projects', async () => {
  const cart = ['Cart.total > add', 'checkout > Cart', 'checkout > Cart.total'];
  expect(arrows(await around('cart'))).toEqual(cart);
  expect(arrows(await around(undefined))).toEqual([...cart, 'price > round']);
});

test('a cut gives every pair of projects its heaviest edge first', async () =>
  expect(arrows(await around(undefined, 1, 6))).toEqual([
    'Cart.total > add',
    'checkout > Cart',
    'checkout > Cart.total',
    'price > round',
  ]));

test('a cut keeps the focus and other projects first, and tests last', async () => {
  const view = await around('round', 1, 3);
  expect(arrows(view)).toEqual(['price > round', 'user0 > round']);
  expect(view.total).toBe(13);
});

test('the affected view gives each change a test before any gets a second', async () => {
  const step = (symbol: string): Step => ({ file: symbol.split('#')[0]!, symbol, note: '' });
  const selected = (file: string, ...chain: string[]) => ({
    file,
    reason: { message: '', chain: chain.map(step) },
  });
  const selection = {
    changedFiles: ['math/m.ts'],
    changedSymbols: ['math/m.ts#add', 'math/m.ts#gone'],
    tests: [
      selected('math/a.spec.ts', 'math/m.ts#add'),
      selected('math/b.spec.ts', 'math/m.ts#add'),
      selected('web/c.spec.ts', 'math/m.ts#gone', 'cart/c.ts#Cart'),
    ],
  } as unknown as Selection;
  const view = affectedView({ ...(await indexed), maxNodes: 5 }, selection);
  expect(arrows(view)).toEqual(['Cart > gone', 'a.spec.ts > add', 'c.spec.ts > Cart']);
  expect(view.nodes.filter(({ mark }) => mark).map(({ name }) => name)).toEqual(['add', 'gone']);
  expect(view.total).toBe(6);
});

test('names stay text in DOT and Mermaid', () => {
  const node = { file: 'a.ts', line: 1, project: '@ws/a', mark: undefined };
  const view: Drawing = {
    nodes: [
      { ...node, id: 'a"\\', name: '"]<b>`x`\\' },
      { ...node, id: 'b', name: 'end', mark: 'focus' },
    ],
    edges: [{ source: 'a"\\', target: 'b', relation: 'calls' }],
    total: 2,
  };
  expect(toDot(view)).toContain(String.raw`"a\"\\" -> "b" [label="calls"];`);
  expect(toMermaid(view)).toBe(`flowchart LR
  subgraph p0["#64;ws/a"]
    n0["#34;#93;#60;b#62;#96;x#96;#92;"]
    n1["end"]
  end
  n0 -->|calls| n1
  style n1 stroke-width:3px
`);
});

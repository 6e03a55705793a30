import fc from 'fast-check';
import { indexShop } from '@nx-impact/testing/shop';
import { communitiesOf } from './communities';
import { findCluster } from './find';
import { networkOf, type Network } from './network';
import { clustersOf } from './report';

/** Functions that each log and call all that come before them. The first is in a file of its own. */
function team(name: string, firstIn: string, restIn: string) {
  const declare = (i: number) =>
    `export const ${name}${i} = () => [log(), ${Array.from({ length: i }, (_, j) => `${name}${j}()`)}];\n`;
  const header = `import { log } from '@shop/math';\n`;
  return {
    [`${firstIn}/src/${name}0.ts`]: header + declare(0),
    [`${restIn}/src/${name}.ts`]: `${header}import { ${name}0 } from '../../${firstIn}/src/${name}0';\n${[1, 2, 3].map(declare).join('')}`,
  };
}

const indexed = indexShop({
  ...team('tax', 'cart', 'cart'),
  ...team('ship', 'cart', 'web'),
  ...team('stock', 'web', 'web'),
  'math/src/log.ts': 'export function log() {}',
  'math/src/index.ts': `export * from './math';\nexport * from './log';`,
  'web/src/all.ts': `export * from './ship';\nexport * from './stock';`,
  'web/src/both.spec.ts': `import { ship1, stock1, stock2 } from './all';\nship1(); stock1(); stock2();`,
});

const numbers = (network: Network) =>
  Object.fromEntries(
    communitiesOf(network).flatMap(({ id, units }) =>
      units.flatMap(({ nodes }) => nodes.map((node) => [node, id])),
    ),
  );

test('a hub, a barrel and a test do not join the groups that they touch', async () => {
  const { graph, projects } = await indexed;
  const teams = clustersOf(graph, projects).clusters.map(({ symbols }) =>
    symbols.map((id) => id.split('#')[1]).filter((name) => /\d/.test(name)),
  );
  for (const name of ['tax', 'ship', 'stock']) {
    expect(teams.map((names) => names.sort())).toContainEqual([0, 1, 2, 3].map((i) => name + i));
  }
});

test('every node has a community: a method that of its class, and a test that of what it uses most', async () => {
  const { graph } = await indexed;
  const of = numbers(networkOf(graph));
  expect(Object.keys(of).sort()).toEqual([...graph.nodes.keys()].sort());
  expect(of['cart/src/cart.ts#Cart.clear']).toBe(of['cart/src/cart.ts#Cart']);
  expect(of['web/src/both.spec.ts']).toBe(of['web/src/stock.ts#stock1']);
});

test('a cluster has its cohesion and its projects, and a symbol that serves another project is pointed out', async () => {
  const { graph, projects } = await indexed;
  const { clusters, usedElsewhere } = clustersOf(graph, projects);
  const ship = clusters.find(({ name }) => name === 'ship0, ship1');
  // Six calls stay inside, and four go to `log`.
  expect(ship).toMatchObject({
    links: 6,
    cohesion: 0.6,
    projects: [
      { project: 'web', symbols: 3 },
      { project: 'cart', symbols: 1 },
    ],
  });
  expect([...findCluster(graph, `${ship.id}`)]).toEqual(ship.symbols);
  expect(usedElsewhere).toEqual([
    { symbol: 'math/src/log.ts#log', project: 'math', usedFrom: 'web', usersThere: 7, users: 12 },
    { symbol: 'cart/src/ship0.ts#ship0', project: 'cart', usedFrom: 'web', usersThere: 3, users: 3 },
  ]);
});

test('a new call, a new helper or a new file renumbers nothing', async () => {
  const network = networkOf((await indexed).graph);
  const call = (source: string, target: string) => ({ source, target, relation: 'calls' });
  const added = (file: string, name: string) => ({ id: `${file}#${name}`, name, file });
  const edits = [
    { nodes: [], links: [call('cart/src/tax.ts#tax1', 'cart/src/tax.ts#tax3')] },
    {
      nodes: [added('cart/src/tax.ts', 'aid')],
      links: [call('cart/src/tax.ts#tax1', 'cart/src/tax.ts#aid')],
    },
    { nodes: [{ id: 'a.ts', name: 'a.ts', file: 'a.ts' }, added('a.ts', 'first')], links: [] },
  ];
  for (const { nodes, links } of edits) {
    const edited = { nodes: [...nodes, ...network.nodes], links: [...links, ...network.links] };
    expect(numbers(edited)).toMatchObject(numbers(network));
  }
});

test('no helper that is added to a function moves anything', () => {
  const nodes = [...'abcd'].flatMap((file) =>
    ['', '#f', '#g'].map((name) => ({ id: file + name, name, file })),
  );
  const id = fc.constantFrom(...nodes.map((node) => node.id).filter((id) => id.includes('#')));
  const link = fc.record({ source: id, target: id, relation: fc.constant('calls') });
  const property = fc.property(fc.array(link, { minLength: 1, maxLength: 14, size: 'max' }), (links) => {
    const [{ source }] = links;
    const helper = { id: `${source[0]}#aid`, name: 'aid', file: source[0] };
    const edited = {
      nodes: [...nodes, helper],
      links: [...links, { source, target: helper.id, relation: 'calls' }],
    };
    expect(numbers(edited)).toMatchObject(numbers({ nodes, links }));
  });
  fc.assert(property, { seed: 19, numRuns: 300 });
});

test('neither the order of a network nor a repeated link matters', () => {
  const files = ['a.ts', 'b.ts', 'c.ts', 'c.spec.ts', 'constructor'];
  const nodes = files.flatMap((file) =>
    ['', '#f', '#g', '#g.m', '#__proto__'].map((name) => ({ id: file + name, name, file })),
  );
  const id = fc.constantFrom(...nodes.map((node) => node.id));
  const link = fc.record({ source: id, target: id, relation: fc.constantFrom('calls', 'imports') });
  const shuffled = fc.shuffledSubarray(nodes, { minLength: nodes.length });
  const property = fc.property(fc.array(link, { maxLength: 40, size: 'max' }), shuffled, (links, others) => {
    const expected = numbers({ nodes, links });
    expect(Object.keys(expected)).toHaveLength(nodes.length);
    expect(numbers({ nodes: others, links: [...links.toReversed(), ...links.slice(5)] })).toEqual(expected);
  });
  fc.assert(property, { seed: 19 });
});

import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { scratchFolder } from '@nx-impact/testing/repository';
import { indexShop } from '@nx-impact/testing/shop';
import { withCommunities } from './communities';
import { hyperedgesOf } from './hyperedges';
import { toDocument, type GraphDocument } from './document';
import { joinGraphs, mergeGraphs } from './merge';
import { parseExport } from './read';
import { serialise, writeExport } from './write';

const sample = readFileSync(join(__dirname, 'format-1.sample.json'), 'utf8').replaceAll('\r\n', '\n');
const indexed = indexShop({
  'cart/src/a.ts': `import './b';\nexport interface Priced {}`,
  'cart/src/b.ts': `import './c';\nimport type { Priced } from './a';\nexport class Book implements Priced {}`,
  'cart/src/c.ts': `import { Priced } from './a';\nimport './a';\nexport class Pen implements Priced {}`,
  'web/src/réglé.ts': `export class A { reset() {} rare() {} }
export class B extends A { reset() {} }
export const wipe = (it) => [it.reset(), it.rare(), A, new A(), new A()];`,
});
const plain = indexed.then(({ graph, projects }) => toDocument(graph, projects));
const exported = indexed.then(async ({ graph }) => ({
  ...withCommunities(await plain),
  hyperedges: hyperedgesOf(graph),
}));

/** Debian's NetworkX is for the system's Python, which need not be first on the PATH. */
const python = process.env.NETWORKX_PYTHON ?? '/usr/bin/python3';

test('the committed sample of format 1 opens, and is written back as it was', () => {
  const document = parseExport(sample, 'sample');
  expect(document.links).toContainEqual(expect.objectContaining({ target: 'math/src/math.ts#add' }));
  expect(serialise(document, 'lines')).toBe(sample);
});

test('an export without clusters has the fields of the sample', async () => {
  const [now, then] = [serialise(await plain, 'lines'), sample].map((text) => JSON.parse(text));
  for (const records of ['nodes', 'links']) {
    expect(Object.keys(now[records][0])).toEqual(Object.keys(then[records][0]));
  }
});

test('a link says how certain it is, and stands for every reference like it', async () => {
  const links = (await exported).links.filter(({ source }) => source.endsWith('#wipe'));
  expect(
    links.map((link) => `${link.relation} ${link.target.split('#')[1]} ${link.confidence}`).sort(),
  ).toEqual([
    'calls A EXTRACTED',
    'calls A.rare INFERRED',
    'calls A.reset AMBIGUOUS',
    'calls B.reset AMBIGUOUS',
    'references A EXTRACTED',
  ]);
});

test('a cycle of three files and an interface with two implementers are hyperedges, and a pair is none', async () => {
  const { hyperedges } = JSON.parse(serialise(await exported, 'lines'));
  expect(hyperedges).toMatchObject([
    { relation: 'implement', nodes: ['cart/src/a.ts#Priced', 'cart/src/b.ts#Book', 'cart/src/c.ts#Pen'] },
    { relation: 'import-cycle', nodes: ['cart/src/a.ts', 'cart/src/b.ts', 'cart/src/c.ts'] },
  ]);
});

test('both layouts hold the same JSON, whatever the order of the records', async () => {
  const document = await exported;
  const [compact, lines] = [serialise(document, 'compact'), serialise(document, 'lines')];
  expect(compact).not.toContain('\n');
  expect(JSON.stringify(JSON.parse(lines))).toBe(compact);
  expect(lines.match(/^\{"/gm)).toHaveLength(document.nodes.length + document.links.length + 2);
  const reversed = {
    ...document,
    nodes: document.nodes.toReversed(),
    links: document.links.toReversed(),
    hyperedges: document.hyperedges.toReversed(),
  };
  expect(serialise(reversed, 'lines')).toBe(lines);
});

test.each(['compact', 'lines'] as const)('NetworkX loads the %s layout whole', async (layout) => {
  const script = `
import inspect, json, sys, networkx
named = {'edges': 'links'} if 'edges' in inspect.signature(networkx.node_link_graph).parameters else {}
graph = networkx.node_link_graph(json.load(sys.stdin.buffer), **named)
path = networkx.shortest_path(graph, 'web/src/checkout.ts#checkout', 'math/src/math.ts#add')
assert all(type(number) is int for _, number in graph.nodes(data='community'))
print(json.dumps([len(graph), graph.number_of_edges(), [graph.nodes[node]['label'] for node in path]]))`;
  const document = await exported;
  const answer = execFileSync(python, ['-c', script], {
    input: serialise(document, layout),
    encoding: 'utf8',
  });
  expect(JSON.parse(answer)).toEqual([
    document.nodes.length,
    document.links.length,
    ['checkout', 'Cart.total', 'add'],
  ]);
});

test('an unchanged file is left untouched, and a new layout is written once', async () => {
  const folder = scratchFolder();
  const file = join(folder, 'graph.json');
  const [compact, lines] = [serialise(await exported, 'compact'), serialise(await exported, 'lines')];
  writeExport(file, compact);
  const { ino, mtimeMs } = statSync(file);
  expect(writeExport(file, compact)).toBe(false);
  expect(statSync(file)).toMatchObject({ ino, mtimeMs });
  expect([writeExport(file, lines), writeExport(file, lines)]).toEqual([true, false]);
  writeFileSync(file, lines.replaceAll('\n', '\r\n'));
  expect(writeExport(file, lines)).toBe(false);
  expect(readdirSync(folder)).toEqual(['graph.json']);
  expect(() => writeExport(folder, lines)).toThrow('Could not write');
});

test.each([
  ['<<<<<<< HEAD', 'not an exported graph'],
  ['null', 'not an exported graph'],
  ['{"nodes":[{"id":1}],"links":[]}', 'nodes[0].id'],
  ['{"graph":{"format_version":2}}', 'upgrade nx-impact'],
])('%s is refused', (text, message) => expect(() => parseExport(text, 'a.json')).toThrow(message));

describe('merging', () => {
  const graph = (lines: Record<string, number>, ...links: string[]): GraphDocument => ({
    graph: { format_version: 1 },
    nodes: Object.entries(lines).map(([id, line]) => ({ id, source_location: `L${line}` })),
    links: links.map(([source, target]) => ({ source: source!, target: target!, relation: 'calls' })),
  });
  const written = (document: GraphDocument) => serialise(document, 'lines');

  test('what one side deleted stays deleted, though the other moved it or linked to it', () => {
    const base = graph({ a: 1, b: 5, c: 9 }, 'ab');
    const merged = mergeGraphs(
      base,
      graph({ a: 2, c: 7 }),
      graph({ a: 1, b: 6, c: 12, d: 1 }, 'ab', 'db', 'da'),
    );
    expect(written(merged)).toBe(written(graph({ a: 2, c: 10, d: 2 }, 'da')));
  });

  test("a join keeps every record, and other tools' fields", () => {
    const annotated = { ...graph({}), nodes: [{ id: 'a', source_location: 'L8', community: 3 }] };
    const { nodes, links } = joinGraphs([
      graph({ a: 1, b: 2 }, 'ab'),
      annotated,
      graph({ b: 2, c: 3 }, 'bc'),
    ]);
    expect(nodes).toContainEqual({ id: 'a', source_location: 'L1', community: 3 });
    expect([nodes.length, links.length]).toEqual([3, 2]);
  });

  const grouped = (members: string, nodes = 'abcdef'): GraphDocument => ({
    ...graph(Object.fromEntries([...nodes].map((id) => [id, 1]))),
    hyperedges: [{ id: 'group', nodes: [...members] }],
  });
  const groupsOf = (document: GraphDocument) =>
    parseExport(written(document), '').hyperedges.map(({ nodes }) => nodes.join(''));

  test('a hyperedge gains and loses the members that either side says', () =>
    expect(groupsOf(mergeGraphs(grouped('abc'), grouped('abcd'), grouped('bce')))).toEqual(['bcde']));

  test('a hyperedge loses a member that is gone, and goes when a pair is left', () => {
    expect(groupsOf(grouped('abcd', 'abc'))).toEqual(['abc']);
    expect(groupsOf(grouped('abcd', 'ab'))).toEqual([]);
  });

  test("a join keeps other tools' hyperedges, with or without an id, beside an export that has none", () => {
    const foreign = { ...graph({}), hyperedges: [{ nodes: ['a', 'b'] }, { nodes: ['c', 'd'] }] };
    expect(groupsOf(joinGraphs([graph({ a: 1 }), grouped('abc'), foreign, foreign]))).toEqual([
      'abc',
      'ab',
      'cd',
    ]);
  });

  test("a three-way merge keeps another tool's communities", () => {
    const own = { ...graph({}), nodes: [{ id: 'a', community: 3, community_name: 'Billing' }] };
    expect(mergeGraphs(own, own, own).nodes).toEqual(own.nodes);
  });

  test('a side that changed nothing gives way, and neither side is favoured with records', () => {
    const id = fc.constantFrom(...'abcde');
    const any = fc
      .tuple(
        fc.dictionary(id, fc.integer({ min: 1, max: 9 })),
        fc.uniqueArray(fc.tuple(id, id).map((ends) => ends.join(''))),
      )
      .map(([lines, links]) => parseExport(written(graph(lines, ...links)), ''));
    const records = (document: GraphDocument) => written(document).replace(/L\d+/g, '');
    const property = fc.property(any, any, any, (base, ours, theirs) => {
      expect(written(mergeGraphs(base, base, theirs))).toBe(written(theirs));
      expect(written(mergeGraphs(base, ours, base))).toBe(written(ours));
      expect(records(mergeGraphs(base, ours, theirs))).toBe(records(mergeGraphs(base, theirs, ours)));
    });
    fc.assert(property, { seed: 6 });
  });
});

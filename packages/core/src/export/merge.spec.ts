import fc from 'fast-check';
import type { SymbolGraph } from '../model/graph';
import { withCommunities } from './communities';
import { toDocument, type GraphDocument } from './document';
import { hyperedgesOf } from './hyperedges';
import { joinGraphs, mergeGraphs } from './merge';
import { parseExport } from './read';
import { serialise } from './write';

const written = (document: GraphDocument) => serialise(document, 'lines');
const reread = (document: GraphDocument) => parseExport(written(document), '');
const groupsOf = (document: GraphDocument) => reread(document).hyperedges?.map(({ nodes }) => nodes.join(''));

/** Each letter is a file. `ab` says that a imports b, and `a<b` that it inherits from b. */
function graphOf(text: string): SymbolGraph {
  const words = text.split(' ').filter(Boolean);
  const nodeOf = (id) => ({ id, name: id, kind: 'file', file: id, line: 1 });
  const edges = words
    .filter(({ length }) => length > 1)
    .map((word) => ({
      ...{ source: word[0], target: word.at(-1), relation: word.includes('<') ? 'inherits' : 'imports' },
      ...{ file: word[0], line: 1, loads: 'eagerly', method: 'import' },
    }));
  return { nodes: new Map(text.match(/\w/g).map((id) => [id, nodeOf(id)])), edges } as SymbolGraph;
}
const plain = (text: string) => reread(toDocument(graphOf(text), []));
const clustered = (text: string) =>
  reread({ ...withCommunities(plain(text)), hyperedges: hyperedgesOf(graphOf(text)) });
const labelled = (text: string, community: number) => {
  const document = plain(text);
  return { ...document, nodes: document.nodes.map((node) => ({ ...node, community })) };
};

describe('a three-way merge gives what an export of the merged code would', () => {
  test.each([
    ['each side gives a cycle a new first file', 'xy yz zx', '+ xa ax', '+ xb bx', '+ xa ax xb bx'],
    ['one side renames a cycle that the other extends', 'bc cd db', '+ ba ab', '+ bz zb', '+ ba ab bz zb'],
    ['one side shrinks a cycle that the other extends', 'ab ba ac ca', 'ab ba c', '+ ad da', 'ab ba c ad da'],
    ['one side breaks a cycle that the other extends', 'ab bc ca', 'ab bc', '+ cd da', 'ab bc cd da'],
    ['the sides join two cycles', 'ab ba ac ca xy yx xz zx', '+ am ma', '+ xm mx', '+ am ma xm mx'],
    ['each side makes half of a family', 'a b c', 'b<a c', 'c<a b', 'b<a c<a'],
    ['one side shrinks a family that the other extends', 'b<a c<a', 'b<a', '+ d<a', 'b<a d<a'],
    ['each side shrinks a family', 'b<a c<a d<a', 'b<a c<a d', 'b<a d<a c', 'b<a c d'],
  ])('when %s', (_, base, ...texts) => {
    const [ours, theirs, expected] = texts.map((text) => clustered(text.replace('+', base)));
    expect(written(mergeGraphs(clustered(base), ours, theirs))).toBe(written(expected));
    expect(written(mergeGraphs(clustered(base), theirs, ours))).toBe(written(expected));
  });

  test.each([
    ['on', plain, clustered],
    ['off', clustered, plain],
  ])('when one side turns clusters %s, and the other adds code', (_, before, after) => {
    const [base, turned, added] = [before('ab b<a'), after('ab b<a'), before('ab b<a c<a')];
    expect(written(mergeGraphs(base, turned, added))).toBe(written(after('ab b<a c<a')));
    expect(written(mergeGraphs(base, added, turned))).toBe(written(after('ab b<a c<a')));
  });

  test('or at least gives way to the side that changed, and puts no file in two cycles', () => {
    const id = fc.constantFrom(...'abcdef');
    const word = fc.tuple(id, fc.constantFrom('', '', '<'), id).map((parts) => parts.join(''));
    const any = fc.array(word, { minLength: 6, maxLength: 16 }).map((words) => clustered(words.join(' ')));
    const property = fc.property(any, any, any, (base, ours, theirs) => {
      expect(written(mergeGraphs(base, base, theirs))).toBe(written(theirs));
      expect(written(mergeGraphs(base, ours, base))).toBe(written(ours));
      const merged = mergeGraphs(base, ours, theirs);
      expect(written(merged)).toBe(written(mergeGraphs(base, theirs, ours)));
      const cycles = merged.hyperedges.filter(({ relation }) => relation === 'import-cycle');
      const members = cycles.flatMap(({ nodes }) => nodes);
      expect(members).toEqual([...new Set(members)]);
    });
    fc.assert(property, { seed: 18 });
  });
});

describe("another tool's work is kept", () => {
  const communitiesOf = ({ nodes }: GraphDocument) =>
    Object.fromEntries(nodes.map(({ id, community }) => [id, community]));
  const grouped = (id: string | undefined, ...groups: string[]) => ({
    ...plain('a b c d e x y z'),
    hyperedges: groups.map((members) => ({ id, nodes: [...members] })),
  });

  test('its communities, beside those that the other nodes are given', () => {
    const expected = { a: 3, b: 3, c: expect.any(Number) };
    expect(communitiesOf(joinGraphs([plain('ab c'), labelled('ab', 3)]))).toEqual(expected);
    expect(communitiesOf(mergeGraphs(plain('ab'), plain('ab c'), labelled('ab', 3)))).toEqual(expected);
    expect(communitiesOf(mergeGraphs(clustered('ab'), plain('ab c'), labelled('ab', 3)))).toEqual(expected);
  });

  test('its top-level keys, merged like any field', () => {
    const withKeys = (keys: object) =>
      parseExport(JSON.stringify({ nodes: [], links: [], directed: false, ...keys }), '');
    const [base, ours, theirs] = [
      withKeys({ commit: 'a', gone: 1 }),
      withKeys({ commit: 'a', gone: 1, tokens: { in: [1] } }),
      withKeys({ commit: 'b' }),
    ];
    const rest = { directed: true, multigraph: true, graph: { format_version: 1 }, nodes: [], links: [] };
    const [merged, joined] = [mergeGraphs(base, ours, theirs), joinGraphs([theirs, ours])];
    expect(JSON.parse(written(merged))).toEqual({ ...rest, commit: 'b', tokens: { in: [1] } });
    expect(JSON.parse(written(joined))).toEqual({ ...rest, commit: 'b', tokens: { in: [1] }, gone: 1 });
  });

  test('its several links with the same ends and relation', () => {
    const { links, ...rest } = plain('ab');
    const twice = { ...rest, links: [0, 1].map((key) => ({ ...links[0], key })) };
    expect(reread(joinGraphs([twice, twice])).links.map(({ key }) => key)).toEqual([0, 1]);
  });

  test.each([undefined, 'repeated'])('a hyperedge with the id %s, once, when both sides edit it', (id) => {
    const merged = mergeGraphs(
      grouped(id, 'abc', 'xyz'),
      grouped(id, 'abcd', 'xyz'),
      grouped(id, 'xyz', 'abce'),
    );
    expect(groupsOf(merged)).toEqual(['abcde', 'xyz']);
  });

  test('the order of the members that one side gave a hyperedge', () =>
    expect(
      groupsOf(mergeGraphs(grouped('flow', 'cba'), grouped('flow', 'cba'), grouped('flow', 'dcba'))),
    ).toEqual(['dcba']));

  test('a hyperedge that it adds while the other side turns clusters off', () =>
    expect(groupsOf(mergeGraphs(grouped('flow'), plain('a b c'), grouped('flow', 'abc')))).toEqual(['abc']));
});

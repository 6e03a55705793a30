import { hasOwnCommunities, withCommunities } from './communities';
import { canonical, linkKey, type Fields, type GraphDocument, type Hyperedge } from './document';
import { movedByBoth, mover } from './lines';

export const emptyDocument: GraphDocument = { graph: {}, nodes: [], links: [] };

/** Every node and link of the graphs. Where they disagree about a field, the earlier graph wins. */
export function joinGraphs(documents: readonly GraphDocument[]): GraphDocument {
  return documents.reduce((joined, next) => mergeDocuments(emptyDocument, joined, next), emptyDocument);
}

/** A three-way merge. What either side deleted stays deleted, even if the other side moved it. */
export function mergeGraphs(base: GraphDocument, ours: GraphDocument, theirs: GraphDocument): GraphDocument {
  const merged = mergeDocuments(base, ours, theirs);
  // Two partitions do not mix, so they are worked out again, unless they are another tool's.
  return hasOwnCommunities(ours) && hasOwnCommunities(theirs) ? withCommunities(merged) : merged;
}

function mergeDocuments(base: GraphDocument, ours: GraphDocument, theirs: GraphDocument): GraphDocument {
  const [moveOurs, moveTheirs] = [mover(base, ours, theirs), mover(base, theirs, ours)];

  function mergeRecords<Item extends Fields>(
    sides: (readonly Item[])[],
    keyOf: (item: Item) => string,
    mergeBoth = (before: Item | undefined, our: Item, their: Item) => mergeFields(before ?? {}, our, their),
  ): Item[] {
    const byKey = sides.map((items) => new Map(items.map((item) => [keyOf(item), item])));
    return [...new Set(byKey.flatMap((side) => [...side.keys()]))].flatMap((key) => {
      const versions = byKey.map((side) => side.get(key));
      const [before, our, their] = versions;
      if (our && their) return [movedByBoth(mergeBoth(before, our, their) as Item, versions)];
      return before ? [] : [our ? moveOurs(our) : moveTheirs(their!)];
    });
  }

  const hyperedges = [base, ours, theirs].map((side) => side.hyperedges ?? []);
  // Where one side has turned clusters on or off, that side decides.
  const hasHyperedges = base.hyperedges
    ? ours.hyperedges && theirs.hyperedges
    : ours.hyperedges || theirs.hyperedges;
  return {
    graph: mergeFields(base.graph, ours.graph, theirs.graph),
    nodes: mergeRecords([base.nodes, ours.nodes, theirs.nodes], ({ id }) => id),
    links: mergeRecords([base.links, ours.links, theirs.links], linkKey),
    hyperedges: hasHyperedges && mergeRecords(hyperedges, hyperedgeKey, mergeHyperedge),
  };
}

function hyperedgeKey(hyperedge: Hyperedge): string {
  return String(hyperedge.id ?? canonical(hyperedge));
}

/** A member that either side added is in, and one that either side removed is out. */
function mergeHyperedge(before: Hyperedge | undefined, ours: Hyperedge, theirs: Hyperedge): Fields {
  const merged = mergeFields(before ?? {}, ours, theirs);
  if (String(ours.nodes) === String(theirs.nodes)) return merged;
  const [old, our, their] = [new Set(before?.nodes), new Set(ours.nodes), new Set(theirs.nodes)];
  const stays = (id: string) => !old.has(id) || (our.has(id) && their.has(id));
  return { ...merged, nodes: [...new Set([...our, ...their])].filter(stays).sort() };
}

/** Where both changed a field, ours wins. */
function mergeFields(base: Fields, ours: Fields, theirs: Fields): Fields {
  const merged = Object.keys({ ...ours, ...theirs }).map((name) => {
    const untouched = JSON.stringify(ours[name]) === JSON.stringify(base[name]);
    return [name, untouched ? theirs[name] : ours[name]];
  });
  return Object.fromEntries(merged.filter(([, value]) => value !== undefined));
}

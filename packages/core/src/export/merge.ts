import { linkKey, type Fields, type GraphDocument } from './document';
import { movedByBoth, mover } from './lines';

export const emptyDocument: GraphDocument = { graph: {}, nodes: [], links: [] };

/** Every node and link of the graphs. Where they disagree about a field, the earlier graph wins. */
export function joinGraphs(documents: readonly GraphDocument[]): GraphDocument {
  return documents.reduce((joined, next) => mergeGraphs(emptyDocument, joined, next), emptyDocument);
}

/** A three-way merge. What either side deleted stays deleted, even if the other side moved it. */
export function mergeGraphs(base: GraphDocument, ours: GraphDocument, theirs: GraphDocument): GraphDocument {
  const [moveOurs, moveTheirs] = [mover(base, ours, theirs), mover(base, theirs, ours)];

  function mergeRecords<Item extends Fields>(
    sides: (readonly Item[])[],
    keyOf: (item: Item) => string,
  ): Item[] {
    const byKey = sides.map((items) => new Map(items.map((item) => [keyOf(item), item])));
    return [...new Set(byKey.flatMap((side) => [...side.keys()]))].flatMap((key) => {
      const versions = byKey.map((side) => side.get(key));
      const [before, our, their] = versions;
      if (our && their) return [movedByBoth(mergeFields(before ?? {}, our, their) as Item, versions)];
      return before ? [] : [our ? moveOurs(our) : moveTheirs(their!)];
    });
  }

  return {
    graph: mergeFields(base.graph, ours.graph, theirs.graph),
    nodes: mergeRecords([base.nodes, ours.nodes, theirs.nodes], ({ id }) => id),
    links: mergeRecords([base.links, ours.links, theirs.links], linkKey),
  };
}

/** Where both changed a field, ours wins. */
function mergeFields(base: Fields, ours: Fields, theirs: Fields): Fields {
  const merged = Object.keys({ ...ours, ...theirs }).map((name) => {
    const untouched = JSON.stringify(ours[name]) === JSON.stringify(base[name]);
    return [name, untouched ? theirs[name] : ours[name]];
  });
  return Object.fromEntries(merged.filter(([, value]) => value !== undefined));
}

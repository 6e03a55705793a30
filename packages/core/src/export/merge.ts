import { linkKey, type Fields, type GraphDocument } from './document';

export const emptyDocument: GraphDocument = { graph: {}, nodes: [], links: [] };

/** Every node and link of the graphs. Where they disagree about a field, the earlier graph wins. */
export function joinGraphs(documents: readonly GraphDocument[]): GraphDocument {
  return documents.reduce((joined, next) => mergeGraphs(emptyDocument, joined, next), emptyDocument);
}

/** A three-way merge. What either side deleted stays deleted, even if the other side moved it. */
export function mergeGraphs(base: GraphDocument, ours: GraphDocument, theirs: GraphDocument): GraphDocument {
  return {
    graph: mergeFields(base.graph, ours.graph, theirs.graph),
    nodes: mergeRecords([base.nodes, ours.nodes, theirs.nodes], ({ id }) => id),
    links: mergeRecords([base.links, ours.links, theirs.links], linkKey),
  };
}

function mergeRecords<Item extends Fields>(
  sides: (readonly Item[])[],
  keyOf: (item: Item) => string,
): Item[] {
  const [base, ours, theirs] = sides.map((items) => new Map(items.map((item) => [keyOf(item), item])));
  return [...new Map([...theirs!, ...ours!])].flatMap(([key, only]) => {
    const [before, our, their] = [base!.get(key), ours!.get(key), theirs!.get(key)];
    if (our && their) return [mergeFields(before ?? {}, our, their) as Item];
    return before ? [] : [only];
  });
}

function mergeFields(base: Fields, ours: Fields, theirs: Fields): Fields {
  const same = (a: unknown, b: unknown) => a === b || JSON.stringify(a) === JSON.stringify(b);
  const merged = Object.keys({ ...ours, ...theirs }).map((name) => {
    const [before, our, their] = [base[name], ours[name], theirs[name]];
    if (same(our, before)) return [name, their];
    if (same(their, before) || same(their, our)) return [name, our];
    return [name, (name === 'source_location' && movedByBoth(before, our, their)) || our];
  });
  return Object.fromEntries(merged.filter(([, value]) => value !== undefined));
}

/** When both sides added or removed lines above a symbol, it has moved by the sum. */
function movedByBoth(...locations: unknown[]): string | undefined {
  const [before, our, their] = locations.map((location) => Number(/^L(\d+)$/.exec(String(location))?.[1]));
  const line = our! + their! - before!;
  return line > 0 ? `L${line}` : undefined;
}

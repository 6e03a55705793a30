import type { Edge, SymbolGraph, SymbolNode, UnresolvedReference } from '../model/graph';

/** A graph as JSON that is quick to read: each record is a row of indexes into `values`. */
export interface PackedGraph {
  readonly values: readonly unknown[];
  readonly nodes: readonly number[];
  readonly edges: readonly number[];
  readonly unresolved: readonly number[];
  readonly unparsed: SymbolGraph['unparsed'];
}

// `unpack` reads them in this order.
const nodeFields = [
  'id',
  'name',
  'kind',
  'language',
  'file',
  'line',
  'endLine',
  'exported',
  'fingerprint',
] as const;
const edgeFields = [
  'source',
  'target',
  'relation',
  'method',
  'file',
  'line',
  'column',
  'ambiguous',
  'loads',
  'specifier',
] as const;
const unresolvedFields = ['source', 'name', 'relation', 'reason', 'file', 'line', 'column'] as const;

export function pack({ nodes, edges, unresolved, unparsed }: SymbolGraph): PackedGraph {
  const indexes = new Map<unknown, number>();
  const rowsOf = <Row>(records: Iterable<Row>, fields: readonly (keyof Row)[]) => {
    const cells: number[] = [];
    for (const record of records) {
      for (const field of fields) {
        const value = record[field] ?? null;
        cells.push(indexes.get(value) ?? indexes.set(value, indexes.size).size - 1);
      }
    }
    return cells;
  };
  return {
    nodes: rowsOf(nodes.values(), nodeFields),
    edges: rowsOf(edges, edgeFields),
    unresolved: rowsOf(unresolved, unresolvedFields),
    unparsed,
    values: [...indexes.keys()],
  };
}

export function unpack(packed: PackedGraph): SymbolGraph {
  const rowsOf = <Row>(cells: readonly number[], read: (next: () => never) => Row) => {
    const rows: Row[] = [];
    let at = 0;
    const next = () => packed.values[cells[at++]!] as never;
    while (at < cells.length) rows.push(read(next));
    return rows;
  };
  const nodes = rowsOf<SymbolNode>(packed.nodes, (next) => ({
    id: next(),
    name: next(),
    kind: next(),
    language: next(),
    file: next(),
    line: next(),
    endLine: next(),
    exported: next(),
    fingerprint: next(),
  }));
  const edges = rowsOf(packed.edges, (next) => {
    const edge: { -readonly [Field in keyof Edge]: Edge[Field] } = {
      source: next(),
      target: next(),
      relation: next(),
      method: next(),
      file: next(),
      line: next(),
      column: next(),
    };
    const ambiguous = next();
    const loads = next();
    const specifier = next();
    if (ambiguous !== null) edge.ambiguous = ambiguous;
    if (loads !== null) edge.loads = loads;
    if (specifier !== null) edge.specifier = specifier;
    return edge;
  });
  const unresolved = rowsOf<UnresolvedReference>(packed.unresolved, (next) => ({
    source: next(),
    name: next(),
    relation: next(),
    reason: next(),
    file: next(),
    line: next(),
    column: next(),
  }));
  return {
    nodes: new Map(nodes.map((node) => [node.id, node])),
    edges,
    unresolved,
    unparsed: packed.unparsed,
  };
}

import { groupBy } from '../model/group';
import type { Edge, Relation, SymbolGraph, SymbolNode } from '../model/graph';
import { ownerOf, withMembers } from './navigate';

/** `source` depends on `target`: through an edge, or because it is the class that has that member. */
export type Dependency =
  Edge | (Pick<Edge, 'source' | 'target' | 'file' | 'line'> & { readonly relation: Relation | 'contains' });

export interface Dependent {
  readonly depth: number;
  /** The first step of a shortest way to the symbol. Undefined at depth 0. */
  readonly through: Dependency | undefined;
}

/**
 * Everything that depends on a symbol or its members, nearest first.
 * A class depends on its members, since frameworks call them where no edge shows it.
 */
export function dependentsOf(
  graph: SymbolGraph,
  symbol: SymbolNode,
  maxDepth = Infinity,
): Map<string, Dependent> {
  const incoming = groupBy(graph.edges, ({ target }) => target);
  const reached = new Map<string, Dependent>(
    withMembers(graph, symbol).map(({ id }) => [id, { depth: 0, through: undefined }]),
  );
  // A map is iterated in insertion order, and grows while it is, so it is its own queue.
  for (const [id, { depth }] of reached) {
    if (depth >= maxDepth) break;
    // Importing only types from a file does not run its load-time code.
    const edges = (incoming.get(id) ?? []).filter(({ loads }) => loads !== 'never' || depth === 0);
    for (const through of [...edges, ...containment(graph, id)]) {
      if (!reached.has(through.source)) reached.set(through.source, { depth: depth + 1, through });
    }
  }
  return reached;
}

function containment(graph: SymbolGraph, id: string): Dependency[] {
  const member = graph.nodes.get(id);
  const owner = member && ownerOf(graph, member);
  if (!owner) return [];
  return [{ source: owner.id, target: id, relation: 'contains', file: member.file, line: member.line }];
}

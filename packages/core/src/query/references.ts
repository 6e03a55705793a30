import type { Edge, Location, SymbolGraph, SymbolNode, UnresolvedReference } from '../model/graph';
import { compareText, withMembers } from './navigate';

export type Reference = Required<Omit<Edge, 'loads' | 'specifier'>>;

export interface References {
  readonly symbol: string;
  readonly references: readonly Reference[];
}

export interface Callees {
  readonly symbol: string;
  readonly calls: readonly Reference[];
  /** Calls into packages, and calls whose target is not known. */
  readonly unresolved: readonly Pick<UnresolvedReference, 'name' | 'reason' | keyof Location>[];
}

/** Every place that mentions a symbol. For a file, the places that import it. */
export function referencesTo(graph: SymbolGraph, { id }: SymbolNode): References {
  return { symbol: id, references: asReferences(graph.edges.filter(({ target }) => target === id)) };
}

/** What a symbol or its members call. */
export function calleesOf(graph: SymbolGraph, symbol: SymbolNode): Callees {
  const own = new Set(withMembers(graph, symbol).map(({ id }) => id));
  const isOwnCall = ({ source, relation }: Edge | UnresolvedReference) =>
    relation === 'calls' && own.has(source);
  return {
    symbol: symbol.id,
    calls: asReferences(graph.edges.filter(isOwnCall)),
    unresolved: graph.unresolved
      .filter(isOwnCall)
      .map(({ name, reason, file, line, column }) => ({ name, reason, file, line, column }))
      .sort(byLocation),
  };
}

function asReferences(edges: readonly Edge[]): Reference[] {
  return edges
    .map(({ source, target, relation, method, ambiguous = false, file, line, column }) => {
      return { source, target, relation, method, ambiguous, file, line, column };
    })
    .sort((a, b) => byLocation(a, b) || compareText(a.target, b.target));
}

function byLocation(a: Location, b: Location): number {
  return compareText(a.file, b.file) || a.line - b.line || a.column - b.column;
}

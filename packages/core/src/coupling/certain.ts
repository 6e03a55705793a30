import { languages } from '../languages/registry';
import type { Edge, SymbolGraph } from '../model/graph';

/** The part of a graph that may be measured: no tests, no guesses, and none of the files in `without`. */
export function certainPart(graph: SymbolGraph, without: ReadonlySet<string> = new Set()): SymbolGraph {
  const tests = new Set<string>();
  for (const { kind, language, file } of graph.nodes.values()) {
    if (kind === 'file' && languages.find(({ name }) => name === language)?.isTest(file)) tests.add(file);
  }
  const counts = ({ file }: { readonly file: string }) => !tests.has(file) && !without.has(file);
  const nodes = new Map([...graph.nodes].filter(([, node]) => counts(node)));
  return {
    nodes,
    edges: graph.edges.filter((edge) => isCertain(edge) && nodes.has(edge.source) && nodes.has(edge.target)),
    unresolved: graph.unresolved.filter(counts),
    unparsed: graph.unparsed,
  };
}

function isCertain({ method, ambiguous }: Edge): boolean {
  return (method === 'scope' || method === 'import') && !ambiguous;
}

import { languages } from '../languages/registry';
import type { Edge, SymbolGraph, SymbolNode } from '../model/graph';
import type { Project } from '../model/workspace';
import { unshippedTest } from './unshipped';

/** The part of a graph that may be measured: no guesses, nothing that is in no build, and no file in `without`. */
export function certainPart(
  graph: SymbolGraph,
  projects: readonly Project[],
  without: readonly string[] = [],
): SymbolGraph {
  const isUnshipped = unshippedTest(projects.map(({ root }) => root));
  const isAuxiliary = ({ language, file, unbuilt }: SymbolNode) =>
    unbuilt || languages.find(({ name }) => name === language)?.isTest(file) || isUnshipped(file);
  const leftOut = new Set(without);
  for (const node of graph.nodes.values())
    if (node.kind === 'file' && isAuxiliary(node)) leftOut.add(node.file);

  const counts = ({ file }: { readonly file: string }) => !leftOut.has(file);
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

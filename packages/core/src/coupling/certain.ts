import { posix } from 'node:path';
import { languages } from '../languages/registry';
import type { Edge, SymbolGraph, SymbolNode } from '../model/graph';
import type { Project } from '../model/workspace';

const TOOL_CONFIG = /\.(config|conf|preset)\.\w+$/;

/**
 * The part of a graph that may be measured: no guesses, no tests, and none of the files in `without`.
 * The configs of tools are left out too. They are not shipped, and often cannot use an alias.
 */
export function certainPart(
  graph: SymbolGraph,
  projects: readonly Project[],
  without: readonly string[] = [],
): SymbolGraph {
  const roots = new Set(['.', ...projects.map(({ root }) => root)]);
  const isAuxiliary = ({ language, file }: SymbolNode) =>
    languages.find(({ name }) => name === language)?.isTest(file) ||
    (TOOL_CONFIG.test(file) && roots.has(posix.dirname(file)));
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

import type { SymbolGraph, SymbolNode } from '../model/graph';
import { dependentsOf } from './dependents';
import { compareText, isTestFile } from './navigate';

export interface Impact {
  readonly symbol: string;
  /** By depth, then id. `through` is the next symbol on a shortest way back. */
  readonly symbols: readonly { readonly id: string; readonly depth: number; readonly through: string }[];
  readonly tests: readonly { readonly file: string; readonly depth: number }[];
}

/** What depends on a symbol, and the test files among that. */
export function impactOf(graph: SymbolGraph, symbol: SymbolNode, maxDepth?: number): Impact {
  const symbols = [...dependentsOf(graph, symbol, maxDepth)]
    .flatMap(([id, { depth, through }]) => (through ? [{ id, depth, through: through.target }] : []))
    .sort((a, b) => a.depth - b.depth || compareText(a.id, b.id));
  const tests = new Map<string, number>();
  for (const { id, depth } of symbols) {
    const file = graph.nodes.get(id)?.file;
    if (file && !tests.has(file) && isTestFile(file)) tests.set(file, depth);
  }
  return { symbol: symbol.id, symbols, tests: Array.from(tests, ([file, depth]) => ({ file, depth })) };
}

import type { Location, SymbolGraph } from '../model/graph';
import { isUncertain } from './rank';

/** How much of the code the index understood. The last four count references. */
export type Captured = Readonly<
  Record<'files' | 'unparsedFiles' | 'symbols' | 'certain' | 'guessed' | 'external' | 'unresolved', number>
>;

export function capturedOf(graph: SymbolGraph, inScope: (place: { file: string }) => boolean): Captured {
  const nodes = [...graph.nodes.values()].filter(inScope);
  const files = nodes.filter(({ kind }) => kind === 'file').length;
  const edges = graph.edges.filter(inScope);
  const guesses = edges.filter(isUncertain);
  const open = graph.unresolved.filter(inScope);
  const external = open.filter(({ reason }) => reason === 'external').length;
  // A reference with several candidates has an edge to each.
  const placeOf = ({ file, line, column }: Location) => `${file}:${line}:${column}`;
  return {
    files,
    unparsedFiles: graph.unparsed.filter(inScope).length,
    symbols: nodes.length - files,
    certain: edges.length - guesses.length,
    guessed: new Set(guesses.map(placeOf)).size,
    external,
    unresolved: open.length - external,
  };
}

import { posix } from 'node:path';
import type { Selection, Step } from '../../model/selection';
import { groupBy } from '../navigate';
import { cut, edgesAmong, projectNamer, type Drawing, type ViewNode, type ViewSource } from './view';

/** The changed symbols, and the chain of evidence from each selected test to one of them. */
export function affectedView(
  { projects, maxNodes }: Omit<ViewSource, 'graph'>,
  selection: Selection,
): Drawing {
  const projectOf = projectNamer(projects);
  const changed = new Set(selection.changedSymbols);
  const nodes = new Map<string, ViewNode>();
  // A deleted symbol or a config file is in no graph, so a node is made from the step alone.
  const add = ({ file, line = 1, symbol: id = file }: Omit<Step, 'note'>) => {
    const name = id === file ? posix.basename(file) : id.slice(file.length + 1);
    if (!nodes.has(id)) nodes.set(id, { id, name, file, line, project: projectOf(file), mark: undefined });
    return id;
  };

  const chains = selection.tests.map(({ file, reason }) => [
    ...new Set([...reason.chain, { file }].map(add)),
  ]);
  for (const [origin = ''] of chains) {
    if (selection.changedFiles.includes(nodes.get(origin)!.file)) changed.add(origin);
  }
  const alone = selection.changedSymbols.map((symbol) => [add({ symbol, file: symbol.split('#')[0]! })]);
  const { kept, total } = cut([...inTurns(chains), ...alone], maxNodes);
  const edges = chains.flatMap((chain) =>
    chain.slice(1).map((source, i) => ({ source, target: chain[i]!, relation: 'observes' })),
  );
  return {
    nodes: Array.from(kept, (id) => ({ ...nodes.get(id)!, mark: changed.has(id) ? 'changed' : undefined })),
    edges: edgesAmong(kept, edges),
    total,
  };
}

/** The shortest chain of each change, then the second shortest, so that one change cannot fill the view. */
function inTurns(chains: readonly string[][]): string[][] {
  const shortestFirst = chains.toSorted((a, b) => a.length - b.length);
  return [...groupBy(shortestFirst, ([origin]) => origin!).values()]
    .flatMap((same) => same.map((chain, turn) => ({ chain, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ chain }) => chain);
}

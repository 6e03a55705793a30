import type { Verdict } from '../model/gate';
import type { Change } from './change';
import { declarationOf, Links } from './links';

/** How many symbols differ, and how many others depend on them, directly or not. */
export function impactOf({ before, after }: Change): Verdict['impact'] {
  const nodes = new Map([...before.graph.nodes, ...after.graph.nodes]);
  const isSymbol = (id: string) => nodes.get(id)?.kind !== 'file';
  const changed = [...nodes.keys()].filter(
    (id) =>
      isSymbol(id) && before.graph.nodes.get(id)?.fingerprint !== after.graph.nodes.get(id)?.fingerprint,
  );

  const links = new Links(after.graph.edges, (id) => (isSymbol(id) ? id : undefined));
  const reached = new Set(changed);
  for (const id of reached) {
    reached.add(declarationOf(after.graph, id));
    for (const dependent of links.to(id).keys()) reached.add(dependent);
  }
  return { changedSymbols: changed.length, dependentSymbols: reached.size - changed.length };
}

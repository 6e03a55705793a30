import { UserError } from '../model/error';
import type { SymbolGraph } from '../model/graph';
import { communitiesOf } from './communities';
import { networkOf } from './network';

/** The nodes of the cluster with this number or name, without its tests and barrels. Undefined if there is none. */
export function findCluster(graph: SymbolGraph, text: string): Set<string> | undefined {
  const found = communitiesOf(networkOf(graph)).filter(({ id, name }) => text === `${id}` || text === name);
  if (found.length > 1) {
    const numbers = found.slice(0, 20).map(({ id }) => id);
    throw new UserError(`Several clusters are named "${text}". Give one's number: ${numbers.join(', ')}.`);
  }
  const [community] = found;
  const units = community?.symbols.length ? community.symbols : community?.units;
  return units && new Set(units.flatMap(({ nodes }) => nodes));
}

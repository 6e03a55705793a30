import { groupBy } from '../../model/group';
import type { Edge, SymbolGraph } from '../../model/graph';
import { joinsFiles } from '../navigate';
import type { Drawing } from './view';

/** What a drawing leaves out around one of its nodes: a reference for each user, and one to each thing that it uses. */
export interface Rim {
  readonly users: readonly Edge[];
  readonly uses: readonly Edge[];
}

/** Guesses count here though they are not drawn, so that a symbol with users never seems to have none. */
export function rimFinder({ edges }: SymbolGraph): (drawing: Drawing) => (id: string) => Rim {
  const between = edges.filter(({ source, target }) => source !== target);
  const incoming = groupBy(between, ({ target }) => target);
  const outgoing = groupBy(
    between.filter((edge) => !joinsFiles(edge)),
    ({ source }) => source,
  );
  const keyOf = ({ source, target }: Pick<Edge, 'source' | 'target'>) => `${source}\0${target}`;
  return (drawing) => {
    const drawn = new Set(drawing.edges.map(keyOf));
    const undrawn = (some: readonly Edge[] = []) =>
      [...groupBy(some, keyOf)].flatMap(([key, alike]) => (drawn.has(key) ? [] : alike.slice(0, 1)));
    return (id) => ({ users: undrawn(incoming.get(id)), uses: undrawn(outgoing.get(id)) });
  };
}

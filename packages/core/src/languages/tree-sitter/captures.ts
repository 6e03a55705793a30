import type { Match } from './grammar';
import type { Syntax } from './syntax';

/** For a capture name, the nodes that have it, each with what the same patterns captured beside it. */
export type Captures = (name: string) => ReadonlyMap<Syntax, Match>;

export function indexCaptures(matches: readonly Match[]): Captures {
  const index = new Map<string, Map<Syntax, Match>>();
  const nodesOf = (name: string) => index.get(name) ?? index.set(name, new Map()).get(name)!;
  for (const match of matches) {
    for (const [name, node] of Object.entries(match)) {
      if (node) nodesOf(name).set(node, { ...match, ...nodesOf(name).get(node) });
    }
  }
  return nodesOf;
}

import { type Edge, type Graph, type Vertex, walkBack } from './graph';
import { walkForward } from './walk-forward';

/** The edges from a root to a seed. */
export type Route = readonly Edge[];

/** Whether any code that a test reaches, under any runner config, mentions a name. */
export function writtenIn(graphs: readonly Graph[]): (name: string) => boolean {
  let written: Set<string> | undefined;
  const namesIn = ({ vertices }: Graph): string[] =>
    vertices.flatMap(({ description }) => description.names ?? []);
  return (name) => (written ??= new Set(graphs.flatMap(namesIn))).has(name);
}

/** Finds a way from a root to any of the seeds, through only those methods whose names the root can mention. */
export function searchFor(
  seeds: Iterable<Vertex>,
  isWritten: (name: string) => boolean,
): (root: Vertex) => Route | undefined {
  const certain = walkBack(seeds, (link) => link.needs === undefined);
  const possible = walkBack(certain.keys(), () => true);

  return (root) => {
    if (!possible.has(root)) return undefined;
    const route = certain.has(root)
      ? []
      : walkForward(root, (vertex) => certain.has(vertex), isWritten).route;
    if (!route) return undefined;
    for (let edge = certain.get(route.at(-1)?.to ?? root); edge; edge = certain.get(edge.to))
      route.push(edge);
    return route;
  };
}

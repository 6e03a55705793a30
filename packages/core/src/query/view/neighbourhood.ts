import { groupBy } from '../../model/group';
import type { Edge, SymbolNode } from '../../model/graph';
import type { Project } from '../../model/workspace';
import { isTestFile, joinsFiles, withMembers } from '../navigate';
import { drawPairs, projectPairs } from './pairs';
import { draw, isDrawn, projectNamer, type Drawing, type ViewSource } from './view';

export type Focus =
  | { readonly symbol: SymbolNode }
  | { readonly project: Project }
  /** The ids of a cluster's members. */
  | { readonly cluster: ReadonlySet<string> };

/** What the focus uses and what uses it, up to `depth` steps away. Without a focus, the edges between projects. */
export function neighbourhood(source: ViewSource, focus: Focus | undefined, depth = 1): Drawing {
  const pairs = focus ? [] : projectPairs(source);
  if (pairs.length > 0) return drawPairs(source, pairs);

  const { graph, projects } = source;
  const projectOf = projectNamer(projects);
  const crosses = ({ file, target }: Edge) =>
    projectOf(file) !== projectOf(graph.nodes.get(target)?.file ?? file);
  const symbol = focus && 'symbol' in focus ? focus.symbol : undefined;
  const cluster = focus && 'cluster' in focus ? focus.cluster : undefined;
  const touchesFocus = ({ source, target }: Edge) => source === symbol?.id || target === symbol?.id;
  const edges = graph.edges.filter(
    (edge) => isDrawn(edge) && graph.nodes.has(edge.target) && (!joinsFiles(edge) || touchesFocus(edge)),
  );

  // What a cut keeps first: edges between symbols, outside tests, across projects.
  const faults = (edge: Edge) =>
    (joinsFiles(edge) ? 4 : 0) + (isTestFile(edge.file) ? 2 : 0) + +!crosses(edge);
  const ranked = (some: readonly Edge[]) =>
    [...groupBy(some, (edge) => String(faults(edge)))]
      .sort(([a], [b]) => +a - +b)
      .flatMap(([, same]) => same);

  const rings = focus ? ringsAround(seedsOf(source, focus), edges, depth) : [edges];
  const insideCluster = edges.filter(({ source, target }) => cluster?.has(source) && cluster.has(target));
  const groups = [insideCluster, ...rings].flatMap(ranked).map(({ source, target }) => [source, target]);
  const markOf = (id: string) => (id === symbol?.id ? 'focus' : cluster?.has(id) ? 'member' : undefined);
  return draw(source, symbol ? [[symbol.id], ...groups] : groups, edges, markOf);
}

function seedsOf({ graph, projects }: ViewSource, focus: Focus): ReadonlySet<string> {
  if ('cluster' in focus) return focus.cluster;
  const projectOf = projectNamer(projects);
  const seeds =
    'symbol' in focus
      ? withMembers(graph, focus.symbol)
      : [...graph.nodes.values()].filter(({ file }) => projectOf(file) === focus.project.name);
  return new Set(seeds.map(({ id }) => id));
}

/** The edges by distance. Each direction is followed on its own, or two steps would reach every sibling. */
function ringsAround(seeds: ReadonlySet<string>, edges: readonly Edge[], depth: number): Edge[][] {
  const inside = edges.filter(({ source, target }) => seeds.has(source) && seeds.has(target));
  const rings: Edge[][] = [inside];
  for (const [near, far] of [
    ['source', 'target'],
    ['target', 'source'],
  ] as const) {
    const leaving = groupBy(edges, (edge) => edge[near]);
    const distances = new Map([...seeds].map((id) => [id, 0]));
    for (const [id, distance] of distances) {
      if (distance >= depth) break;
      for (const edge of leaving.get(id) ?? []) {
        if (!distances.has(edge[far])) distances.set(edge[far], distance + 1);
        (rings[distance] ??= []).push(edge);
      }
    }
  }
  return rings;
}

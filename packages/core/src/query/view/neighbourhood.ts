import type { Edge, SymbolNode } from '../../model/graph';
import type { Project } from '../../model/workspace';
import { groupBy, isTestFile, joinsFiles, withMembers } from '../navigate';
import { cut, edgesAmong, isDrawn, projectNamer, type Drawing, type ViewSource } from './view';

export type Focus =
  { readonly symbol: SymbolNode } | { readonly project: Project } | { readonly cluster: ReadonlySet<string> };

/** What the focus uses and what uses it, up to `depth` steps away. Without a focus, the edges between projects. */
export function neighbourhood(
  { graph, projects, maxNodes }: ViewSource,
  focus: Focus | undefined,
  depth = 1,
): Drawing {
  const projectOf = projectNamer(projects);
  const fileOf = (id: string) => graph.nodes.get(id)!.file;
  const crosses = ({ source, target }: Edge) => projectOf(fileOf(source)) !== projectOf(fileOf(target));
  const symbol = focus && 'symbol' in focus ? focus.symbol : undefined;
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

  let rings: Edge[][];
  if (!focus) {
    const between = edges.filter(crosses);
    rings = [between.length > 0 ? between : edges];
  } else {
    const isSeed = ({ id, file }: SymbolNode) =>
      'cluster' in focus
        ? focus.cluster.has(id)
        : 'project' in focus && projectOf(file) === focus.project.name;
    const seeds = symbol ? withMembers(graph, symbol) : [...graph.nodes.values()].filter(isSeed);
    rings = ringsAround(new Set(seeds.map(({ id }) => id)), edges, depth);
  }
  const groups = rings.flatMap(ranked).map(({ source, target }) => [source, target]);
  const { kept, total } = cut(symbol ? [[symbol.id], ...groups] : groups, maxNodes);
  return {
    nodes: Array.from(kept, (id) => {
      const { name, file, line } = graph.nodes.get(id)!;
      return {
        id,
        name,
        file,
        line,
        project: projectOf(file),
        mark: id === symbol?.id ? 'focus' : undefined,
      };
    }),
    edges: edgesAmong(kept, edges),
    total,
  };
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

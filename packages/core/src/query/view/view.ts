import type { Edge, SymbolGraph, SymbolNode } from '../../model/graph';
import { projectFinder, type Project } from '../../model/workspace';

/** A part of the graph that is small enough to draw. */
export interface Drawing {
  readonly nodes: readonly ViewNode[];
  readonly edges: readonly ViewEdge[];
  /** How many nodes it would have had without a limit. */
  readonly total: number;
}

export interface ViewNode extends Pick<SymbolNode, 'id' | 'name' | 'file'> {
  /** Neither is known of what is in no graph, such as a deleted symbol or a config file. */
  readonly kind?: SymbolNode['kind'] | undefined;
  /** The line of its declaration. */
  readonly line?: number | undefined;
  readonly project: string | undefined;
  /** A `member` is in the cluster that is the focus. */
  readonly mark: 'focus' | 'member' | 'changed' | undefined;
}

/** One place where `source` depends on `target`. */
export interface Use {
  readonly source: string;
  readonly target: string;
  readonly relation: string;
  readonly file: string;
  readonly line?: number | undefined;
  /** How, where the relation does not say it all. */
  readonly note?: string | undefined;
}

/** All the uses that have the same ends and relation. */
export interface ViewEdge extends Pick<Use, 'source' | 'target' | 'relation'> {
  readonly uses: readonly Use[];
}

export interface ViewSource {
  readonly graph: SymbolGraph;
  readonly projects: readonly Project[];
  readonly maxNodes: number;
}

/** A picture cannot show doubt, so it leaves out ties, and guesses that rest on a name alone. */
export function isDrawn({ source, target, method, ambiguous }: Edge): boolean {
  return source !== target && !ambiguous && method !== 'unique' && method !== 'kind';
}

/** Takes groups of ids whole and in order while they fit, so that a cut view has no stranded nodes. */
export function cut(
  groups: readonly (readonly string[])[],
  maxNodes: number,
): { kept: Set<string>; total: number } {
  const kept = new Set<string>();
  for (const group of groups) {
    const added = new Set(group.filter((id) => !kept.has(id)));
    if (kept.size + added.size <= maxNodes) added.forEach((id) => kept.add(id));
  }
  return { kept, total: new Set(groups.flat()).size };
}

/** Each edge among the kept nodes, once. */
export function edgesAmong(kept: ReadonlySet<string>, uses: readonly Use[]): ViewEdge[] {
  const unique = new Map<string, ViewEdge & { uses: Use[] }>();
  for (const use of uses) {
    const { source, target, relation } = use;
    if (source === target || !kept.has(source) || !kept.has(target)) continue;
    const key = `${source}\0${target}\0${relation}`;
    const edge = unique.get(key) ?? { source, target, relation, uses: [] };
    unique.set(key, edge);
    if (!edge.uses.some(({ line }) => line === use.line)) edge.uses.push(use);
  }
  return [...unique.values()];
}

/** Draws as many of the groups as fit, with every one of the edges that joins them. */
export function draw(
  { graph, projects, maxNodes }: ViewSource,
  groups: readonly (readonly string[])[],
  edges: readonly Edge[],
  markOf: (id: string) => ViewNode['mark'] = () => undefined,
): Drawing {
  const projectOf = projectNamer(projects);
  const { kept, total } = cut(groups, maxNodes);
  const symbols = [...kept].flatMap((id) => graph.nodes.get(id) ?? []);
  const nodes = symbols.map(({ id, name, kind, file, line }) => {
    return { id, name, kind, file, line, project: projectOf(file), mark: markOf(id) };
  });
  return { nodes, edges: edgesAmong(kept, edges), total };
}

/** The first `size` of each list, then the next of each, so that no one list can fill a view. */
export function inTurns<Item>(lists: Iterable<readonly Item[]>, size = 1): Item[] {
  return [...lists]
    .flatMap((list) => list.map((item, position) => ({ item, turn: Math.floor(position / size) })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ item }) => item);
}

export function projectNamer(projects: readonly Project[]): (file: string) => string | undefined {
  const projectOf = projectFinder(projects);
  const names = new Map<string, string | undefined>();
  return (file) => (names.has(file) ? names : names.set(file, projectOf(file)?.name)).get(file);
}

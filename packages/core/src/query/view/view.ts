import type { Edge, SymbolGraph, SymbolNode } from '../../model/graph';
import { projectFinder, type Project } from '../../model/workspace';

/** A part of the graph that is small enough to draw. */
export interface Drawing {
  readonly nodes: readonly ViewNode[];
  readonly edges: readonly ViewEdge[];
  /** How many nodes it would have had without a limit. */
  readonly total: number;
}

export interface ViewNode extends Pick<SymbolNode, 'id' | 'name' | 'file' | 'line'> {
  readonly project: string | undefined;
  readonly mark: 'focus' | 'changed' | undefined;
}

/** `source` depends on `target`. */
export interface ViewEdge {
  readonly source: string;
  readonly target: string;
  readonly relation: string;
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
export function edgesAmong(kept: ReadonlySet<string>, edges: readonly ViewEdge[]): ViewEdge[] {
  const unique = new Map<string, ViewEdge>();
  for (const { source, target, relation } of edges) {
    if (source === target || !kept.has(source) || !kept.has(target)) continue;
    unique.set(`${source}\0${target}\0${relation}`, { source, target, relation });
  }
  return [...unique.values()];
}

export function projectNamer(projects: readonly Project[]): (file: string) => string | undefined {
  const projectOf = projectFinder(projects);
  const names = new Map<string, string | undefined>();
  return (file) => (names.has(file) ? names : names.set(file, projectOf(file)?.name)).get(file);
}

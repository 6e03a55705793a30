import type { Coupling } from '../model/gate';
import type { SymbolGraph } from '../model/graph';
import { projectFinder, type Project } from '../model/workspace';
import { certainPart } from './certain';
import { imports, Links, symbolLinks } from './links';

/** Keyed by symbol id, path and project name. Whatever has no link is left out. */
export type Metrics = Readonly<Record<'symbols' | 'files' | 'projects', ReadonlyMap<string, Coupling>>>;

/** Measures a revision, on certain edges and without tests. */
export function measureCoupling(wholeGraph: SymbolGraph, projects: readonly Project[]): Metrics {
  const graph = certainPart(wholeGraph, projects);
  const projectOf = projectFinder(projects);
  const measure = (links: Links) => new Map(links.ends().map((id) => [id, couplingOf(links, id)]));
  const symbols = measure(symbolLinks(graph));
  return {
    symbols: new Map([...symbols].filter(([id]) => graph.nodes.get(id)?.kind !== 'file')),
    files: measure(new Links(imports(graph), (file) => file)),
    projects: measure(new Links(imports(graph), (file) => projectOf(file)?.name)),
  };
}

/** The entries with the highest Ca·Ce, highest first. */
export function mostCoupled(
  measured: ReadonlyMap<string, Coupling>,
  count: number,
): (Coupling & { readonly id: string })[] {
  return [...measured]
    .filter(([, { score }]) => score > 0)
    .sort(([, a], [, b]) => b.score - a.score)
    .slice(0, count)
    .map(([id, coupling]) => ({ id, ...coupling }));
}

export function couplingOf(links: Links, id: string): Coupling {
  return coupling(links.to(id).size, links.from(id).size);
}

export function coupling(callers: number, callees: number): Coupling {
  const instability = callees && Math.round((100 * callees) / (callers + callees)) / 100;
  return { callers, callees, score: callers * callees, instability };
}

import type { SymbolGraph, Workspace } from '@nx-impact/core/model';
import { isDrawn, joinsFiles, projectNamer } from '@nx-impact/core/query';
import { USES_KEY, usesCache, type Uses } from './project-details';

/** Leaves in the cache what the projects' details show, so that the plugin has only to read it. */
export function recordUses(graph: SymbolGraph, { root, projects }: Workspace): void {
  const projectOf = projectNamer(projects);
  const uses = new Map<string, Map<string, Set<string>>>();
  for (const edge of graph.edges) {
    const symbol = graph.nodes.get(edge.target);
    if (!symbol || joinsFiles(edge) || !isDrawn(edge)) continue;
    const [user, owner] = [projectOf(edge.file), projectOf(symbol.file)];
    if (!user || !owner || user === owner) continue;
    const owners = uses.get(user) ?? new Map<string, Set<string>>();
    uses.set(user, owners.set(owner, (owners.get(owner) ?? new Set()).add(symbol.name)));
  }
  const recorded: Uses = Array.from(uses, ([user, owners]) => [
    user,
    [...owners.keys()].sort().map((owner) => [owner, [...owners.get(owner)!].sort()]),
  ]);
  usesCache(root).write(USES_KEY, recorded);
}

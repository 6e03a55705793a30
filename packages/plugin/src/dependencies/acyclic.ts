export interface ProjectEdge {
  readonly source: string;
  readonly target: string;
}

/** The candidates that are new and close no cycle, which would break `^build`. Earlier ones win. */
export function acyclicAdditions(
  existing: ReadonlyMap<string, readonly string[]>,
  candidates: readonly ProjectEdge[],
): ProjectEdge[] {
  const edges = new Map(existing);
  return candidates.filter(({ source, target }) => {
    const direct = edges.get(source) ?? [];
    if (direct.includes(target)) return false;
    const reached = new Set([target]);
    for (const name of reached) for (const next of edges.get(name) ?? []) reached.add(next);
    if (reached.has(source)) return false;
    edges.set(source, [...direct, target]);
    return true;
  });
}

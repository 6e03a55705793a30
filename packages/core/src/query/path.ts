import type { SymbolGraph, SymbolNode } from '../model/graph';
import { dependentsOf, type Dependency } from './dependents';
import { withMembers } from './navigate';

export interface Path {
  /** The dependent end. */
  readonly from: string;
  readonly to: string;
  readonly found: boolean;
  readonly steps: readonly Pick<Dependency, 'source' | 'target' | 'relation' | 'file' | 'line'>[];
}

/** A shortest way in which `a` depends on `b`, or failing that, `b` on `a`. */
export function pathBetween(graph: SymbolGraph, a: SymbolNode, b: SymbolNode): Path {
  return (
    directedPath(graph, a, b) ??
    directedPath(graph, b, a) ?? { from: a.id, to: b.id, found: false, steps: [] }
  );
}

function directedPath(graph: SymbolGraph, from: SymbolNode, to: SymbolNode): Path | undefined {
  const dependents = dependentsOf(graph, to);
  const starts = new Set(withMembers(graph, from).map(({ id }) => id));
  const start = [...dependents.keys()].find((id) => starts.has(id));
  if (start === undefined) return undefined;
  const steps: Path['steps'][number][] = [];
  for (let step = dependents.get(start)?.through; step; step = dependents.get(step.target)?.through) {
    const { source, target, relation, file, line } = step;
    steps.push({ source, target, relation, file, line });
  }
  return { from: from.id, to: to.id, found: true, steps };
}

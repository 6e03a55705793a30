import { findCluster } from '@nx-impact/core/clusters';
import { UserError } from '@nx-impact/core/model';
import { type Drawing, type Focus, neighbourhood } from '@nx-impact/core/query';
import { symbolIn, type LoadedGraph } from './load-graph';

export interface ViewFlags {
  readonly focus?: string;
  readonly depth?: number;
  readonly maxNodes?: number;
}

export const DEFAULT_MAX_NODES = 30;

export function viewOf(
  loaded: LoadedGraph,
  { focus, depth, maxNodes = DEFAULT_MAX_NODES }: ViewFlags,
): Drawing {
  const source = { graph: loaded.graph, projects: loaded.workspace.projects, maxNodes };
  return neighbourhood(source, focus === undefined ? undefined : focusOn(loaded, focus), depth);
}

/** A project comes before a symbol of the same name, which can still be given by its id. A cluster comes last. */
function focusOn(loaded: LoadedGraph, text: string): Focus {
  const project = loaded.workspace.projects.find(({ name }) => name === text);
  if (project) return { project };
  try {
    return { symbol: symbolIn(loaded, text) };
  } catch (error) {
    // A cluster of one symbol has that symbol's name, which must not settle an ambiguity.
    const mayBeCluster = error instanceof UserError && /^\d+$|, /.test(text);
    const cluster = mayBeCluster && findCluster(loaded.graph, text);
    if (cluster) return { cluster };
    throw error;
  }
}

/** What to tell the user about a view that is cut or empty. It names only the flags that would change this view. */
export function noteOn({ nodes, total }: Drawing, { focus, depth = 1 }: ViewFlags = {}): string | undefined {
  if (total === 0) return 'There are no symbols to show.';
  if (nodes.length === total) return undefined;
  const nearer = focus !== undefined && depth > 1 ? `, or --depth ${depth - 1} for the nearer ones` : '';
  return `Showing ${nodes.length} of ${total} symbols. Use --max-nodes ${total} for all of them${nearer}.`;
}

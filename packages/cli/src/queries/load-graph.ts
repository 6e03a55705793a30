import { existsSync, realpathSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { buildGraph, sharpen } from '@nx-impact/core/graph';
import type { Consultation } from '@nx-impact/core/lsp';
import type { Snapshot, SymbolGraph, SymbolNode, Workspace } from '@nx-impact/core/model';
import { findSymbol } from '@nx-impact/core/query';
import { openSnapshot } from '@nx-impact/core/snapshot';
import { findWorkspaceRoot, loadWorkspace } from '@nx-impact/plugin/workspace';

export interface LoadedGraph {
  readonly snapshot: Snapshot;
  readonly workspace: Workspace;
  readonly graph: SymbolGraph;
  /** How each language's server did, if they were asked. */
  readonly servers?: readonly Consultation[] | undefined;
}

/** The working tree's graph, as queries, views and exports see it. Selection and the gate do not come this way. */
export async function loadGraph(workingTree?: Snapshot, { askServers = false } = {}): Promise<LoadedGraph> {
  const snapshot = workingTree ?? (await openSnapshot(findWorkspaceRoot(process.cwd())));
  const workspace = await loadWorkspace(snapshot);
  const graph = await buildGraph(snapshot, workspace);
  const consult = askServers ? (await import('@nx-impact/core/lsp')).consultServers : undefined;
  const servers = await consult?.(snapshot, graph, workspace.options.languageServers.timeout);
  return { snapshot, workspace, graph: sharpen(snapshot, graph), servers };
}

/** A path that the user typed is from the current folder if it exists there, and otherwise from the root. */
export function workspacePath(root: string, typed: string): string {
  const path = existsSync(typed) ? realpathSync.native(typed) : resolve(root, typed);
  return relative(root, path).replaceAll(sep, '/');
}

export function symbolIn({ graph, snapshot }: LoadedGraph, text: string): SymbolNode {
  return findSymbol(graph, text, (typed) => workspacePath(snapshot.root, typed));
}

import { resolve } from 'node:path';
import { serialise, toDocument, toDot, toMermaid, writeExport } from '@nx-impact/core/export';
import { loadGraph, type LoadedGraph } from './load-graph';
import { printNote } from './print';
import { noteOn, viewOf, type ViewFlags } from './view';

interface Flags extends ViewFlags {
  readonly out?: string;
  readonly lines?: boolean;
  readonly format?: 'json' | 'dot' | 'mermaid';
}

export async function exportGraph(flags: Flags): Promise<void> {
  const loaded = await loadGraph();
  const { root, options } = loaded.workspace;
  const isWhole = (flags.format ?? 'json') === 'json' && flags.focus === undefined && !flags.maxNodes;
  // A part of the graph never replaces the configured export of all of it.
  const out = flags.out ?? (isWhole && options.export?.out ? resolve(root, options.export.out) : undefined);
  deliver(isWhole ? jsonOf(loaded, flags.lines) : partOf(loaded, flags), out);
}

export function jsonOf({ graph, workspace }: LoadedGraph, lines = workspace.options.export?.lines): string {
  return serialise(toDocument(graph, workspace.projects), lines ? 'lines' : 'compact');
}

/** To a file, or without one or for `-`, to standard output. */
export function deliver(text: string, out: string | undefined): void {
  if (out === undefined || out === '-') process.stdout.write(text);
  else console.log(writeExport(out, text) ? `Wrote ${out}` : `${out} is up to date`);
}

function partOf(loaded: LoadedGraph, flags: Flags): string {
  const view = viewOf(loaded, flags);
  const note = noteOn(view);
  if (note) printNote(note);
  if (flags.format === 'dot') return toDot(view);
  if (flags.format === 'mermaid') return toMermaid(view);
  const nodes = new Map(view.nodes.map(({ id }) => [id, loaded.graph.nodes.get(id)!]));
  return jsonOf({ ...loaded, graph: { ...loaded.graph, nodes } }, flags.lines);
}

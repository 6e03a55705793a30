import { resolve } from 'node:path';
import {
  hyperedgesOf,
  serialise,
  withCommunities,
  toDocument,
  toDot,
  toMermaid,
  writeExport,
} from '@nx-impact/core/export';
import { loadGraph, type LoadedGraph } from './load-graph';
import { printNote } from './print';
import { noteOn, viewOf, type ViewFlags } from './view';

interface Contents {
  readonly lines?: boolean;
  readonly cluster?: boolean;
}

interface Flags extends ViewFlags, Contents {
  readonly out?: string;
  readonly format?: 'json' | 'dot' | 'mermaid';
}

export async function exportGraph(flags: Flags): Promise<void> {
  const loaded = await loadGraph();
  const { root, options } = loaded.workspace;
  const isWhole = (flags.format ?? 'json') === 'json' && flags.focus === undefined && !flags.maxNodes;
  // A part of the graph never replaces the configured export of all of it.
  const out = flags.out ?? (isWhole && options.export?.out ? resolve(root, options.export.out) : undefined);
  deliver(isWhole ? jsonOf(loaded, flags) : partOf(loaded, flags), out);
}

/** With `kept`, a part of the graph. Its nodes have the communities that they have in the whole. */
export function jsonOf(
  { graph, workspace }: LoadedGraph,
  given: Contents = {},
  kept?: ReadonlySet<string>,
): string {
  const configured = workspace.options.export;
  const { lines = configured?.lines, cluster = configured?.cluster ?? true } = given;
  const plain = toDocument(graph, workspace.projects);
  const whole = cluster ? { ...withCommunities(plain), hyperedges: hyperedgesOf(graph) } : plain;
  const nodes = kept ? whole.nodes.filter(({ id }) => kept.has(id)) : whole.nodes;
  return serialise({ ...whole, nodes }, lines ? 'lines' : 'compact');
}

/** To a file, or without one or for `-`, to standard output. */
export function deliver(text: string, out: string | undefined): void {
  if (out === undefined || out === '-') process.stdout.write(text);
  else console.log(writeExport(out, text) ? `Wrote ${out}` : `${out} is up to date`);
}

function partOf(loaded: LoadedGraph, flags: Flags): string {
  const view = viewOf(loaded, flags);
  const note = noteOn(view, flags);
  if (note) printNote(note);
  if (flags.format === 'dot') return toDot(view);
  if (flags.format === 'mermaid') return toMermaid(view);
  return jsonOf(loaded, flags, new Set(view.nodes.map(({ id }) => id)));
}

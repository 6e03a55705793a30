import { resolve } from 'node:path';
import { writeExport } from '@nx-impact/core/export';
import { UserError } from '@nx-impact/core/model';
import { openSnapshot } from '@nx-impact/core/snapshot';
import { recordUses } from '@nx-impact/plugin/graph-view';
import { findWorkspaceRoot } from '@nx-impact/plugin/workspace';
import { counted } from '../reports/counted';
import { jsonOf } from './export';
import { loadGraph, type LoadedGraph } from './load-graph';
import { printAnswer, printNote, type Printing } from './print';

interface Flags extends Printing {
  readonly watch?: boolean;
  readonly lsp?: boolean;
}

export async function indexWorkspace(flags: Flags): Promise<void> {
  const root = findWorkspaceRoot(process.cwd());
  if (flags.watch && flags.lsp)
    throw new UserError('--lsp would start every server again on each save: use it without --watch.');
  if (!flags.watch)
    return void publish(await loadGraph(await openSnapshot(root), { askServers: flags.lsp }), flags);

  const { watchWorkingTree } = await import('@nx-impact/core/watch');
  let exported: string | undefined;
  for await (const { snapshot, changed } of watchWorkingTree(root, printNote)) {
    if (changed.every((path) => resolve(root, path) === exported)) continue;
    try {
      exported = publish(await loadGraph(snapshot), flags);
    } catch (error) {
      // A half-edited config is put right by a later save.
      if (!(error instanceof UserError)) throw error;
      printNote(error.message);
    }
  }
}

/** Brings up to date what is derived from the graph, and prints a summary. Returns the export's path. */
function publish(loaded: LoadedGraph, flags: Flags): string | undefined {
  const { graph, workspace } = loaded;
  recordUses(graph, workspace);
  const out = workspace.options.export?.out;
  const path = out && resolve(workspace.root, out);
  const files = [...graph.nodes.values()].filter(({ kind }) => kind === 'file').length;
  const summary = {
    files,
    symbols: graph.nodes.size - files,
    edges: graph.edges.length,
    unparsed: graph.unparsed,
    servers: loaded.servers,
    export: path ? { file: out, written: writeExport(path, jsonOf(loaded)) } : undefined,
  };
  printAnswer(flags, summary, ({ symbols, edges, unparsed }) => [
    `Indexed ${counted(files, 'file')}: ${counted(symbols, 'symbol')}, ${counted(edges, 'edge')}.`,
    ...unparsed.map(({ file, reason }) => `Could not parse ${file}: ${reason}`),
    ...(loaded.servers ?? []).flatMap(({ language, server, asked, answered, problem }) => [
      ...(server ? [`${language}: ${server} answered ${answered} of ${counted(asked, 'question')}.`] : []),
      ...(problem ? [`${language}: ${problem}.`] : []),
    ]),
    ...(summary.export?.written ? [`Wrote ${out}`] : []),
  ]);
  return path;
}

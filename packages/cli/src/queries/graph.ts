import { extname, join, resolve } from 'node:path';
import { writeExport } from '@nx-impact/core/export/write';
import { UserError } from '@nx-impact/core/model/error';
import { cacheFolder } from '@nx-impact/core/model/installation';
import type { ChangeRange } from '@nx-impact/core/model/snapshot';
import { writePage } from '@nx-impact/plugin/graph-view/page';
import { recordUses } from '@nx-impact/plugin/graph-view/record-uses';
import { toSymbolProjects } from '@nx-impact/plugin/graph-view/symbol-projects';
import { inertJson } from '../reports/inert';
import { loadGraph } from './load-graph';
import { printNote, type Printing } from './print';
import { noteOn, viewOf, type ViewFlags } from './view';

interface Flags extends ViewFlags, ChangeRange, Printing {
  readonly affected?: boolean;
  readonly target?: readonly string[];
  readonly file?: string;
}

export async function graph(flags: Flags): Promise<void> {
  const { file } = flags;
  if (file !== undefined && !['.html', '.json'].includes(extname(file))) {
    throw new UserError(`Cannot write ${file}: give --file a name that ends in .html or .json.`);
  }
  const { workspace, view, note } = await focused(flags);
  if (note) printNote(note);
  const symbols = toSymbolProjects(
    view,
    workspace.projects.map(({ name }) => name),
  );
  const json = inertJson({ schemaVersion: 1, graph: symbols, total: view.total });
  if (flags.json) return console.log(json);

  const path = resolve(file ?? join(cacheFolder(workspace.root), 'viewer', 'index.html'));
  if (extname(path) === '.json') writeExport(path, `${json}\n`);
  else writePage(workspace.root, symbols, path, note);
  console.log(`Wrote ${file ?? path}`);
  if (file === undefined) await (await import('open')).default(path);
}

async function focused(flags: Flags) {
  const loaded = await loadGraph();
  recordUses(loaded.graph, loaded.workspace);
  const view = viewOf(loaded, flags);
  return { workspace: loaded.workspace, view, note: noteOn(view) };
}

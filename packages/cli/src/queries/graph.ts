import { extname, join, resolve } from 'node:path';
import { writeExport } from '@nx-impact/core/export';
import { cacheFolder, type ChangeRange, UserError } from '@nx-impact/core/model';
import { affectedView } from '@nx-impact/core/query';
import { analyse } from '@nx-impact/plugin/analysis';
import { recordUses, toSymbolProjects, writePage } from '@nx-impact/plugin/graph-view';
import { counted } from '../reports/counted';
import { inertJson } from '../reports/inert';
import { loadGraph } from './load-graph';
import { printNote, type Printing } from './print';
import { DEFAULT_MAX_NODES, noteOn, viewOf, type ViewFlags } from './view';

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
  const { workspace, view, note } = await (flags.affected ? affected(flags) : focused(flags));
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

async function affected({ target, maxNodes = DEFAULT_MAX_NODES, ...range }: Flags) {
  const { workspace, selection } = await analyse({ cwd: process.cwd(), range, targets: target });
  const view = affectedView({ projects: workspace.projects, maxNodes }, selection);
  const whole = selection.wholeTargets;
  const notes = [
    view.total > 0 ? noteOn(view, '--target, --files or a nearer --base') : 'No test file is selected.',
    whole.length > 0 && `${counted(whole.length, 'target')} will run whole: see nx-impact select.`,
  ];
  return { workspace, view, note: notes.filter(Boolean).join(' ') };
}

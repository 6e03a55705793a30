import { extname, join, resolve } from 'node:path';
import { writeExport } from '@nx-impact/core/export';
import { buildGraph } from '@nx-impact/core/graph';
import { cacheFolder, type ChangeRange, UserError, type Workspace } from '@nx-impact/core/model';
import { affectedView, type Drawing, projectPairs, type ViewSource } from '@nx-impact/core/query';
import { analyse } from '@nx-impact/plugin/analysis';
import {
  overviewOf,
  type PageView,
  recordUses,
  symbolPainter,
  toSymbolProjects,
  writePage,
} from '@nx-impact/plugin/graph-view';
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

interface Subject {
  readonly workspace: Workspace;
  readonly source: ViewSource;
  readonly view: Drawing;
  readonly note: string | undefined;
}

export async function graph(flags: Flags): Promise<void> {
  const { file } = flags;
  if (file !== undefined && !['.html', '.json'].includes(extname(file))) {
    throw new UserError(`Cannot write ${file}: give --file a name that ends in .html or .json.`);
  }
  const subject = await (flags.affected ? affected(flags) : focused(flags));
  if (flags.json) return console.log(jsonOf(subject));

  const { root } = subject.workspace;
  const path = resolve(file ?? join(cacheFolder(root), 'viewer', 'index.html'));
  if (extname(path) === '.json') writeExport(path, `${jsonOf(subject)}\n`);
  else writePage(root, pageOf(subject, flags), path);
  console.log(`Wrote ${file ?? path}`);
  if (file === undefined) await (await import('open')).default(path);
}

function jsonOf({ workspace, view, note }: Subject): string {
  if (note) printNote(note);
  const projects = workspace.projects.map(({ name }) => name);
  return inertJson({ schemaVersion: 1, graph: toSymbolProjects(view, projects), total: view.total });
}

/** A page with neither a focus nor a change opens on the projects, if any of them uses another. */
function pageOf({ source, view, note = '' }: Subject, { focus, affected }: Flags): PageView[] {
  const pairs = focus === undefined && !affected ? projectPairs(source) : [];
  if (pairs.length > 0) return overviewOf(source, pairs, noteOn);
  if (note) printNote(note);
  return [{ key: 'symbols', note, isAffected: affected, ...symbolPainter(source.graph)(view) }];
}

async function focused(flags: Flags): Promise<Subject> {
  const loaded = await loadGraph();
  const { graph, workspace } = loaded;
  recordUses(graph, workspace);
  const source = { graph, projects: workspace.projects, maxNodes: flags.maxNodes ?? DEFAULT_MAX_NODES };
  const view = viewOf(loaded, flags);
  return { workspace, source, view, note: noteOn(view, flags) };
}

async function affected({ target, maxNodes = DEFAULT_MAX_NODES, ...range }: Flags): Promise<Subject> {
  const { workspace, comparison, selection } = await analyse({ cwd: process.cwd(), range, targets: target });
  const source = {
    graph: await buildGraph(comparison.head, workspace),
    projects: workspace.projects,
    maxNodes,
  };
  const view = affectedView(source, selection);
  const whole = selection.wholeTargets;
  const notes = [
    view.total > 0 ? noteOn(view) : 'No test file is selected.',
    whole.length > 0 && `${counted(whole.length, 'target')} will run whole: see nx-impact select.`,
  ];
  return { workspace, source, view, note: notes.filter(Boolean).join(' ') };
}

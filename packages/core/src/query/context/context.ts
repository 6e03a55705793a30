import { groupBy } from '../../model/group';
import type { SymbolGraph } from '../../model/graph';
import type { Snapshot } from '../../model/snapshot';
import type { Project } from '../../model/workspace';
import { compareText, joinsFiles } from '../navigate';
import { outlinesOf } from '../outlines';
import { evidenceFor, weightOf, type Evidence } from './evidence';
import { filesInLog } from './log';

export interface ContextFile {
  readonly file: string;
  /** 0 for a file in the trace, 1 for what those import, and so on. */
  readonly degree: number;
  /** The lines that the trace names. */
  readonly lines: readonly number[];
  readonly evidence: readonly Evidence[];
  /** How many files import it. */
  readonly fanIn: number;
}

export interface ContextRequest {
  readonly trace: string;
  readonly projects: readonly Project[];
  readonly changed: ReadonlySet<string>;
  readonly depth?: number | undefined;
}

/** An outline costs a parse, so files that are further away are judged by their paths alone. */
const OUTLINED_FILES = 50;

/** The files of a trace and what they import, by degree, and within a degree by evidence. */
export async function contextOf(
  graph: SymbolGraph,
  snapshot: Snapshot,
  { trace, projects, changed, depth = Infinity }: ContextRequest,
): Promise<ContextFile[]> {
  const sources = [...graph.nodes.values()].filter(({ kind }) => kind === 'file').map(({ id }) => id);
  const inTrace = await filesInLog(trace, sources, projects);

  const imports = graph.edges.filter(joinsFiles);
  const outgoing = groupBy(imports, ({ source }) => source);
  const degrees = new Map([...inTrace.keys()].map((file) => [file, 0]));
  for (const [file, degree] of degrees) {
    if (degree >= depth) break;
    for (const { target } of outgoing.get(file) ?? [])
      if (!degrees.has(target)) degrees.set(target, degree + 1);
  }

  const incoming = groupBy(imports, ({ target }) => target);
  const outlines = await outlinesOf(snapshot.readAll([...degrees.keys()].slice(0, OUTLINED_FILES)));
  const files = Array.from(degrees, ([file, degree]): ContextFile => {
    const outline = outlines.get(file);
    return {
      file,
      degree,
      lines: inTrace.get(file)?.lines ?? [],
      evidence: evidenceFor(file, outline && 'items' in outline ? outline : undefined, {
        changed: changed.has(file),
        inFailure: inTrace.get(file)?.inFailure,
      }),
      fanIn: new Set(incoming.get(file)?.map(({ source }) => source)).size,
    };
  });
  return files.sort(
    (a, b) =>
      a.degree - b.degree ||
      weightOf(b.evidence) - weightOf(a.evidence) ||
      b.fanIn - a.fanIn ||
      compareText(a.file, b.file),
  );
}

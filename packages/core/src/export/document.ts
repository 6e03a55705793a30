import type { Edge, SymbolGraph } from '../model/graph';
import { projectFinder, type Project } from '../model/workspace';
import { compareText, isGuess } from '../query/navigate';

/** Raised only when a reader of the previous version would misread a file. */
export const FORMAT_VERSION = 1;

/** Records keep the fields that other tools have added. */
export type Fields = Readonly<Record<string, unknown>>;
export type ExportedNode = Fields & { readonly id: string };
export type ExportedLink = Fields & Readonly<Record<'source' | 'target' | 'relation', string>>;

/** A group of nodes. Those of other tools may have no id. */
export type Hyperedge = Fields & { readonly id?: unknown; readonly nodes: readonly string[] };

/** NetworkX's node-link format, with the fields that Graphify requires. */
export interface GraphDocument {
  /** What describes the graph as a whole, besides the version. */
  readonly graph: Fields;
  readonly nodes: readonly ExportedNode[];
  readonly links: readonly ExportedLink[];
  /** Left out of an export without clusters. */
  readonly hyperedges?: readonly Hyperedge[] | undefined;
  /** The top-level keys that other tools have added. */
  readonly others?: Fields | undefined;
}

const mostCertainFirst = ['EXTRACTED', 'INFERRED', 'AMBIGUOUS'] as const;

export function linkKey({ source, target, relation }: ExportedLink | Edge): string {
  return `${source}\0${target}\0${relation}`;
}

/** A record as it is written: compact, with its keys sorted. */
export function canonical(fields: Fields): string {
  return JSON.stringify(Object.fromEntries(Object.entries(fields).sort(([a], [b]) => compareText(a, b))));
}

/** One link stands for every reference with the same ends and relation: the first of the most certain. */
export function toDocument(graph: SymbolGraph, projects: readonly Project[]): GraphDocument {
  const projectOf = projectFinder(projects);
  const chosen = new Map<string, Edge>();
  for (const edge of graph.edges) {
    const key = linkKey(edge);
    const rival = chosen.get(key);
    if (!rival || (doubtOf(edge) - doubtOf(rival) || edge.line - rival.line) < 0) chosen.set(key, edge);
  }
  return {
    graph: {},
    nodes: Array.from(graph.nodes.values(), ({ id, name, kind, language, file, line }) => ({
      id,
      label: name,
      kind,
      language,
      project: projectOf(file)?.name,
      file_type: 'code',
      source_file: file,
      source_location: `L${line}`,
    })),
    links: Array.from(chosen.values(), (edge) => ({
      source: edge.source,
      target: edge.target,
      relation: edge.relation,
      confidence: mostCertainFirst[doubtOf(edge)],
      source_file: edge.file,
      source_location: `L${edge.line}`,
    })),
  };
}

function doubtOf({ ambiguous, method }: Edge): number {
  if (ambiguous) return 2;
  return isGuess(method) ? 1 : 0;
}

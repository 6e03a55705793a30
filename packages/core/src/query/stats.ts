import { groupBy } from '../model/group';
import { measureCoupling, mostCoupled } from '../coupling/metrics';
import type { Coupling } from '../model/gate';
import type { Edge, SymbolGraph } from '../model/graph';
import type { Project } from '../model/workspace';
import { compareText } from './navigate';

type Counts = Readonly<Record<string, number>>;

export interface LanguageStats {
  readonly language: string;
  readonly files: number;
  /** By kind. */
  readonly symbols: Counts;
  /** By relation. */
  readonly edges: Counts;
  /** References, by the method that resolved them. */
  readonly resolved: Counts;
  /** References with several candidates. */
  readonly ambiguous: number;
  /** References, by the reason. */
  readonly unresolved: Counts;
}

export type Measured = Coupling & { readonly id: string };

export interface Stats {
  readonly languages: readonly LanguageStats[];
  readonly unparsed: SymbolGraph['unparsed'];
  /** The symbols with the highest product of callers and callees, as the gate counts them. */
  readonly hotspots: readonly Measured[];
  /** The same for files, and for projects. */
  readonly coupledFiles: readonly Measured[];
  readonly coupledProjects: readonly Measured[];
}

const HOTSPOTS = 10;

export function statsOf(graph: SymbolGraph, projects: readonly Project[]): Stats {
  const metrics = measureCoupling(graph, projects);
  const languageOf = ({ source }: { readonly source: string }) => graph.nodes.get(source)?.language ?? '';
  const edges = groupBy(graph.edges, languageOf);
  const unresolved = groupBy(graph.unresolved, languageOf);
  const languages = Array.from(
    groupBy(graph.nodes.values(), ({ language }) => language),
    ([language, nodes]): LanguageStats => {
      const symbols = nodes.filter(({ kind }) => kind !== 'file');
      const own = edges.get(language) ?? [];
      const ties = own.filter(({ ambiguous }) => ambiguous);
      return {
        language,
        files: nodes.length - symbols.length,
        symbols: tally(symbols.map(({ kind }) => kind)),
        edges: tally(own.map(({ relation }) => relation)),
        resolved: tally(own.filter(({ ambiguous }) => !ambiguous).map(({ method }) => method)),
        ambiguous: new Set(ties.map(placeOf)).size,
        unresolved: tally((unresolved.get(language) ?? []).map(({ reason }) => reason)),
      };
    },
  );
  return {
    languages: languages.sort((a, b) => b.files - a.files || compareText(a.language, b.language)),
    unparsed: graph.unparsed,
    hotspots: mostCoupled(metrics.symbols, HOTSPOTS),
    coupledFiles: mostCoupled(metrics.files, HOTSPOTS),
    coupledProjects: mostCoupled(metrics.projects, HOTSPOTS),
  };
}

function placeOf({ file, line, column }: Edge): string {
  return `${file}:${line}:${column}`;
}

/** The most frequent first. */
function tally(keys: readonly string[]): Counts {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return Object.fromEntries([...counts].sort(([a, x], [b, y]) => y - x || compareText(a, b)));
}

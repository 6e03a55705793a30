import { groupBy } from '../model/group';
import type { Edge, SymbolGraph } from '../model/graph';
import type { Outline, OutlineItem } from '../model/outline';
import { joinsFiles } from '../query/navigate';
import { isUncertain, type Ranked } from './rank';

/** One thing that the code shows. With a line, it can be checked there. */
export interface Fact {
  readonly text: string;
  readonly line?: number | undefined;
  /** It rests on a name alone. */
  readonly uncertain: boolean;
}

export const SECTIONS = ['skeleton', 'dependencies', 'calls', 'types', 'flows'] as const;

export interface CoreModule extends Readonly<Record<(typeof SECTIONS)[number], readonly Fact[]>> {
  readonly file: string;
  readonly project: string | undefined;
  readonly score: number;
  /** Why it ranks where it does. */
  readonly evidence: readonly Fact[];
  /** How many more facts its sections would have had. */
  readonly omitted: number;
}

const DECLARATIONS = new Set<OutlineItem['kind']>(['class', 'function', 'method', 'attribute', 'route']);
const LONGEST_FACT = 160;

/** A module with all its facts. In each section the weightiest come first, for `abridged` to keep. */
export function describeModule(ranked: Ranked, graph: SymbolGraph, outline: Outline | undefined): CoreModule {
  const { file, project, score, incoming } = ranked;
  const edges = graph.edges.filter((edge) => edge.file === file && graph.nodes.has(edge.target));
  const fileOf = ({ target }: Edge) => graph.nodes.get(target)?.file ?? target;
  const outward = edges.filter((edge) => fileOf(edge) !== file);
  const nameOf = (id: string) => graph.nodes.get(id)?.name ?? id;
  const having = (...relations: Edge['relation'][]) =>
    [...outward, ...edges.filter((edge) => fileOf(edge) === file)].filter(
      ({ relation, source, target }) => relations.includes(relation) && source !== target,
    );
  const step = (edge: Edge) =>
    `${nameOf(edge.source)} ${edge.relation === 'inherits' ? 'inherits' : '→'} ${nameOf(edge.target)}`;

  const symbolUses = outward.filter((edge) => !joinsFiles(edge));
  const items = outline?.items ?? [];
  const timesUsed = groupBy(incoming, ({ target }) => nameOf(target));
  const weightOf = ({ name, kind }: OutlineItem) =>
    (timesUsed.get(name)?.length ?? 0) + (kind === 'attribute' ? 0 : 0.5);
  const declared = groupBy(
    items.filter(({ kind }) => DECLARATIONS.has(kind)),
    ({ name }) => name,
  );
  // The first of a function's overloads stands for them all.
  const skeleton = [...declared.values()].flatMap((overloads) => overloads.slice(0, 1));
  skeleton.sort((a, b) => weightOf(b) - weightOf(a));
  return {
    file,
    project,
    score,
    evidence: evidenceOf(ranked),
    skeleton: skeleton.map((item) => fact(headOf(item), item.line)),
    dependencies: factsOf(symbolUses.length > 0 ? symbolUses : outward, fileOf),
    calls: factsOf(having('calls'), step),
    types: factsOf([...having('inherits'), ...having('type-reference')], step),
    flows: items.filter(({ kind }) => kind === 'flow').map(({ name, line }) => fact(name, line)),
    omitted: 0,
  };
}

/** Keeps `most` facts of each kind, and twice as many lines of the skeleton, in the order of the source. */
export function abridged(module: CoreModule, most: number): CoreModule {
  const kept = SECTIONS.map((section) => {
    const facts = module[section].slice(0, section === 'skeleton' ? 2 * most : most);
    return [section, facts.sort((a, b) => (a.line ?? 0) - (b.line ?? 0))] as const;
  });
  const omitted = kept.reduce((sum, [section, facts]) => sum + module[section].length - facts.length, 0);
  return { ...module, ...Object.fromEntries(kept), omitted };
}

function evidenceOf({ userFiles, userProjects, usedFiles, roles }: Ranked): Fact[] {
  const counts = [
    [userFiles, 'used by', 'file'],
    [userProjects, 'used from', 'other project'],
    [usedFiles, 'uses', 'file'],
  ] as const;
  return [
    ...counts.flatMap(([count, verb, noun]) =>
      count > 0 ? fact(`${verb} ${count} ${noun}${count > 1 ? 's' : ''}`) : [],
    ),
    ...roles.map(({ role, line }) => fact(role, line, line === undefined)),
  ];
}

/** One fact for the edges that read alike. It is certain if any of them is, and the certain come first. */
function factsOf(edges: readonly Edge[], textOf: (edge: Edge) => string): Fact[] {
  const facts = Array.from(groupBy(edges, textOf), ([text, alike]) => {
    const certain = alike.find((edge) => !isUncertain(edge));
    return fact(text, (certain ?? alike[0])?.line, !certain);
  });
  return facts.sort((a, b) => +a.uncertain - +b.uncertain);
}

function headOf({ name, signature }: OutlineItem): string {
  const dot = name.lastIndexOf('.');
  if (!signature?.includes(name.slice(dot + 1))) return [name, signature].filter(Boolean).join(': ');
  return dot === -1 ? signature : `${name.slice(0, dot)}: ${signature}`;
}

function fact(text: string, line?: number, uncertain = false): Fact {
  return { text: text.length > LONGEST_FACT ? `${text.slice(0, LONGEST_FACT)}…` : text, line, uncertain };
}

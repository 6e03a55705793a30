import type { PrecisionCost, SelectRequest } from '../../../model/language';
import { ProjectGraph } from '../../../select/project-graph';
import { describe } from '../dependencies/describe';
import { type Edge, Graph, type Vertex, walkBack } from '../dependencies/graph';
import { symbolOf } from '../dependencies/subject';
import { openGroups } from './groups';

/** Each candidate costs a walk over the whole graph, so only the widest are counted. */
const MAX_CANDIDATES = 300;

/** Nearly every module uses a few. */
const MIN_SYMBOLS_AT_LOAD = 10;

interface Candidate {
  readonly edge: Edge;
  readonly message: string;
  readonly symbols: number;
}

/** What the widest doubts make a test depend on. */
const CONSEQUENCES: Readonly<Record<string, string>> = {
  anything: 'any change nearby counts',
  files: 'any change nearby counts',
  runs: 'any change nearby or to a package counts',
  workspace: 'any change in the workspace counts',
};

/** The places where the code makes tests depend on much that they may not use. */
export async function costs(request: SelectRequest): Promise<PrecisionCost[]> {
  const { groups } = await openGroups(request, new ProjectGraph(request.workspace.projects));
  const found = new Map<string, PrecisionCost>();
  for (const group of groups) {
    const suites = group.suites.map(({ suite }) => suite);
    const graph = new Graph((subject) => describe(group.head, suites, subject));
    const roots = suites.flatMap(({ tests }, index) =>
      tests.map((file) => graph.explore({ kind: 'test', file, name: `${index}` })),
    );
    const candidates = [
      ...graph.vertices.flatMap((vertex) => candidatesAt(vertex, graph)),
      ...usesAtLoad(graph, new Set(suites.flatMap(({ tests }) => tests))),
    ];
    const counted = new Set<string>();
    const widest = candidates.sort((a, b) => b.symbols - a.symbols).slice(0, MAX_CANDIDATES);
    for (const { edge, message, symbols } of widest) {
      const reaching = walkBack([edge.from], () => true);
      const { file } = edge.from.subject;
      const line = edge.link.line ?? edge.from.description.line ?? 1;
      const key = `${file}:${line} ${message}`;
      // A namespace that is handed to a library has two links from one place.
      if (counted.has(key)) continue;
      counted.add(key);
      const tests = roots.filter((root) => reaching.has(root)).length + (found.get(key)?.tests ?? 0);
      found.set(key, { file, line, message, symbols, tests });
    }
  }
  groups[0]?.head.libraries.save();
  return [...found.values()];
}

/** Decorators and other code that runs as a module loads make all that they may call count for every loader. */
function usesAtLoad({ vertices }: Graph, tests: ReadonlySet<string>): Candidate[] {
  const isCode = ({ subject }: Vertex) => ['unit', 'open', 'call', 'member'].includes(subject.kind);
  // What a test file runs as it loads is the test itself.
  const isModuleLoad = ({ subject }: Vertex) => subject.kind === 'load' && !tests.has(subject.file);
  const edges = vertices
    .filter(isCode)
    .flatMap(({ dependents }) => dependents.filter(({ from }) => isModuleLoad(from)))
    .sort((a, b) => b.to.targets.length - a.to.targets.length);
  return edges.slice(0, MAX_CANDIDATES).flatMap((edge) => {
    const reached = new Set([edge.to]);
    for (const { targets, description } of reached)
      for (const [at, to] of targets.entries())
        if (isCode(to) && !description.links[at]?.needs) reached.add(to);
    const symbols = new Set([...reached].flatMap(({ subject }) => symbolOf(subject) ?? [])).size;
    const name = symbolOf(edge.to.subject) ? `uses ${edge.to.subject.name}` : 'runs code';
    const message = `${name} as it loads, so ${symbols} declarations and methods count for each test that loads it.`;
    return symbols >= MIN_SYMBOLS_AT_LOAD ? { edge, message, symbols } : [];
  });
}

function candidatesAt(vertex: Vertex, graph: Graph): Candidate[] {
  const { kind, name, file } = vertex.subject;
  const each = (edges: readonly Edge[], symbols: number, message: (edge: Edge) => string) =>
    edges.map((edge) => ({ edge, symbols, message: message(edge) }));
  const consequence = kind === 'unknown' ? CONSEQUENCES[name ?? ''] : undefined;
  if (consequence) {
    const symbols = graph.vertices.filter(({ subject }) => subject.kind === 'unit').length;
    return each(vertex.dependents, symbols, ({ link }) => {
      const remedy =
        link.library && !link.library.specifier.startsWith('node:')
          ? `Mock ${link.library.specifier} with a factory, or keep it out of shared code.`
          : 'Name the file.';
      return `${link.note}, so ${consequence}. ${remedy}`;
    });
  }
  if (kind !== 'exports') return [];
  const escapes = vertex.dependents.filter(
    ({ from }) => from.subject.kind !== 'test' && from.subject.kind !== 'exports',
  );
  return each(escapes, vertex.targets.length, ({ link }) =>
    link.note
      ? `${link.note}, with all its exports.`
      : `lets the namespace of ${file} escape. Take names from it one by one.`,
  );
}

import { imports, Links } from '../coupling/links';
import { cyclesOf } from '../coupling/loops';
import { languageOf } from '../languages/registry';
import type { SymbolGraph } from '../model/graph';
import { groupBy, isGuess } from '../query/navigate';
import type { Hyperedge } from './document';

/** A pair is a link. */
const FEWEST_MEMBERS = 3;

/** The groups that are more than pairs: import cycles, and each interface or class with those that derive from it. */
export function hyperedgesOf(graph: SymbolGraph): Hyperedge[] {
  const edges = graph.edges.filter(
    ({ target, method, ambiguous }) => graph.nodes.has(target) && !ambiguous && !isGuess(method),
  );
  const certain = { ...graph, edges };
  return [...importCycles(certain), ...families(certain)].filter(
    ({ nodes }) => nodes.length >= FEWEST_MEMBERS,
  );
}

/** Takes out the members that are gone, and then the groups that this has left as pairs. */
export function prune(hyperedges: readonly Hyperedge[], ids: ReadonlySet<string>): Hyperedge[] {
  return hyperedges.flatMap((hyperedge) => {
    const nodes = hyperedge.nodes.filter((id) => ids.has(id));
    if (nodes.length === hyperedge.nodes.length) return [hyperedge];
    return nodes.length >= FEWEST_MEMBERS ? [{ ...hyperedge, nodes }] : [];
  });
}

/** As for the gate, only imports that run when their file loads can form a cycle. */
function importCycles(graph: SymbolGraph): Hyperedge[] {
  const eager = imports(graph).filter(
    ({ file, loads }) => loads === 'eagerly' && !languageOf(file)?.inertImports,
  );
  return cyclesOf(new Links(eager, (file) => file)).map((cycle) => {
    const nodes = [...cycle].sort();
    const [first] = nodes;
    return record('import-cycle', `${first}`, `Import cycle through ${first}`, `${first}`, nodes);
  });
}

function families({ nodes, edges }: SymbolGraph): Hyperedge[] {
  const inheriting = edges.filter(({ relation }) => relation === 'inherits');
  return [...groupBy(inheriting, ({ target }) => target)].flatMap(([id, heirs]) => {
    const base = nodes.get(id);
    const members = [...new Set([id, ...heirs.map(({ source }) => source)])].sort();
    return base ? [record('implement', id, `Implementers of ${base.name}`, base.file, members)] : [];
  });
}

function record(relation: string, subject: string, label: string, file: string, nodes: string[]): Hyperedge {
  return { id: `${relation}:${subject}`, label, relation, nodes, confidence: 'EXTRACTED', source_file: file };
}

import { imports, Links, type Ends } from '../coupling/links';
import { cyclesOf } from '../coupling/loops';
import { languageOf } from '../languages/registry';
import type { SymbolGraph, SymbolNode } from '../model/graph';
import { groupBy } from '../model/group';
import { isGuess } from '../query/navigate';
import type { GraphDocument, Hyperedge } from './document';

type Relation = 'import-cycle' | 'implement';

/** A pair is a link. */
const FEWEST_MEMBERS = 3;

/** The groups that are more than pairs: import cycles, and each interface or class with those that derive from it. */
export function hyperedgesOf(graph: SymbolGraph): Hyperedge[] {
  const edges = graph.edges.filter(
    ({ target, method, ambiguous }) => graph.nodes.has(target) && !ambiguous && !isGuess(method),
  );
  const inheriting = edges.filter(({ relation }) => relation === 'inherits');
  // As for the gate, only imports that run when their file loads can form a cycle.
  const eager = imports({ ...graph, edges }).filter(
    ({ file, loads }) => loads === 'eagerly' && !languageOf(file)?.inertImports,
  );
  return [...importCycles(eager), ...families(inheriting, graph.nodes)];
}

/** The same families as `hyperedgesOf` finds, from an export. */
export function familiesIn({ nodes, links }: GraphDocument): Hyperedge[] {
  const symbols = new Map(
    nodes.map(({ id, label, source_file }) => [id, { name: String(label), file: String(source_file) }]),
  );
  const inheriting = links.filter(
    ({ source, relation, confidence }) =>
      relation === 'inherits' && confidence === 'EXTRACTED' && symbols.has(source),
  );
  return families(inheriting, symbols);
}

/** An export does not say which imports run on load, so only those within a known cycle are followed. */
export function cyclesWithin(known: readonly Hyperedge[], { nodes, links }: GraphDocument): Hyperedge[] {
  const ids = new Set(nodes.map(({ id }) => id));
  const groups = known.map((cycle) => new Set(cycle.nodes.filter((id) => ids.has(id))));
  const isWithin = ({ source, target }: Ends) =>
    groups.some((group) => group.has(source) && group.has(target));
  return importCycles(links.filter((link) => /^(imports|re-exports)$/.test(link.relation) && isWithin(link)));
}

/** Whether an export wrote it, and not another tool. */
export function isOwn(hyperedge: Hyperedge, relation: Relation): boolean {
  return hyperedge.relation === relation && String(hyperedge.id).startsWith(`${relation}:`);
}

/** Takes out the members that are gone, and then the groups that this has left as pairs. */
export function prune(hyperedges: readonly Hyperedge[], ids: ReadonlySet<string>): Hyperedge[] {
  return hyperedges.flatMap((hyperedge) => {
    const nodes = hyperedge.nodes.filter((id) => ids.has(id));
    if (nodes.length === hyperedge.nodes.length) return [hyperedge];
    return nodes.length >= FEWEST_MEMBERS ? [{ ...hyperedge, nodes }] : [];
  });
}

function importCycles(eager: readonly Ends[]): Hyperedge[] {
  return cyclesOf(new Links(eager, (file) => file))
    .filter(({ size }) => size >= FEWEST_MEMBERS)
    .map((cycle) => {
      const nodes = [...cycle].sort();
      const [first = ''] = nodes;
      return record('import-cycle', first, `Import cycle through ${first}`, first, nodes);
    });
}

function families(
  inheriting: readonly Ends[],
  symbols: ReadonlyMap<string, Pick<SymbolNode, 'name' | 'file'>>,
): Hyperedge[] {
  return [...groupBy(inheriting, ({ target }) => target)].flatMap(([id, heirs]) => {
    const base = symbols.get(id);
    const members = [...new Set([id, ...heirs.map(({ source }) => source)])].sort();
    if (!base || members.length < FEWEST_MEMBERS) return [];
    return [record('implement', id, `Implementers of ${base.name}`, base.file, members)];
  });
}

function record(
  relation: Relation,
  subject: string,
  label: string,
  file: string,
  nodes: string[],
): Hyperedge {
  return { id: `${relation}:${subject}`, label, relation, nodes, confidence: 'EXTRACTED', source_file: file };
}

import type { SymbolGraph, SymbolNode } from '../model/graph';
import { pairEqual, pairSimilar } from './pairing';

/** The head id of each file and symbol that the change moved or renamed, by its id at the base. */
export function findRenames(base: SymbolGraph, head: SymbolGraph): Map<string, string> {
  const renames = new Map<string, string>();
  const gone = new Map([...base.nodes].filter(([id]) => !head.nodes.has(id)));
  const come = new Map([...head.nodes].filter(([id]) => !base.nodes.has(id)));
  if (gone.size === 0 || come.size === 0) return renames;

  const now = (id: string) => renames.get(id) ?? id;
  const accept = (pairs: readonly [string, string][]) => {
    for (const [from, to] of pairs) {
      renames.set(from, to);
      gone.delete(from);
      come.delete(to);
    }
  };
  const byKey = (level: Level, keyOf: (node: SymbolNode) => string) =>
    accept(pairEqual(describe(gone, level, keyOf), describe(come, level, keyOf)));
  const byTraits = (level: Level) =>
    accept(pairSimilar(traitsOf(base, gone, level, now), traitsOf(head, come, level, now)));

  byTraits('file');
  byKey('file', ({ name, fingerprint }) => `${name} ${fingerprint}`);
  byKey('symbol', ({ file, name }) => `${now(file)}#${name}`);
  byKey('symbol', ({ name, fingerprint }) => `${name} ${fingerprint}`);
  byTraits('symbol');
  return renames;
}

type Level = 'file' | 'symbol';
type Nodes = ReadonlyMap<string, SymbolNode>;

function describe<Description>(nodes: Nodes, level: Level, description: (node: SymbolNode) => Description) {
  const ofLevel = [...nodes.values()].filter(({ kind }) => (kind === 'file') === (level === 'file'));
  return new Map(ofLevel.map((node) => [node.id, description(node)]));
}

/** Names, code and neighbours: a rename or a move leaves most of them as they were. */
function traitsOf(graph: SymbolGraph, nodes: Nodes, level: Level, now: (id: string) => string) {
  const traits = describe(
    nodes,
    level,
    ({ name, fingerprint }) => new Set([`is ${name}`, `as ${fingerprint}`]),
  );
  for (const { kind, file, name, fingerprint } of graph.nodes.values()) {
    if (kind !== 'file') traits.get(file)?.add(`has ${name}`).add(`holds ${fingerprint}`);
  }
  for (const { source, target, specifier } of graph.edges) {
    // Files that move together keep the specifiers between them.
    traits.get(source)?.add(`to ${specifier ?? now(target)}`);
    if (level === 'symbol' || !nodes.has(source)) traits.get(target)?.add(`from ${now(source)}`);
  }
  return traits;
}

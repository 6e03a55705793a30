import { UndirectedGraph } from 'graphology';
import louvain from 'graphology-communities-louvain';
import { compareText, groupBy } from '../query/navigate';
import type { Unit } from './network';

/**
 * Modularity weighs each group against the whole graph, so its groups grow with the workspace, and one new edge can
 * tip a close call anywhere. Above this total weight, groups are judged as if the graph had just this much.
 */
const SCALE = 100;
/** How strongly a declaration is tied to its file, where a use counts 1. */
const FILE_TIE = 0.5;

/** Groups the declarations outside tests, with their files, by the Louvain method. Barrels declare nothing. */
export function partition(units: readonly Unit[]): Unit[][] {
  const graph = new UndirectedGraph<object, { weight: number }>();
  const files = groupBy(
    units.filter(({ isTest }) => !isTest),
    ({ file }) => file,
  );
  const members = [...files.values()].filter((inFile) => inFile.some(({ isFile }) => !isFile)).flat();
  // The library keeps nodes in a plain object, so they go by their positions and not by users' names.
  const positions = new Map(members.map((unit, position) => [unit, position]));
  for (const position of positions.values()) graph.addNode(position);

  let totalWeight = 0;
  const tie = (a: Unit, b: Unit, weight: number) => {
    if (!positions.has(b)) return;
    graph.updateEdge(positions.get(a), positions.get(b), (old) => ({ weight: (old.weight ?? 0) + weight }));
    totalWeight += weight;
  };
  for (const unit of members) {
    for (const used of [...unit.uses].sort((a, b) => compareText(a.id, b.id))) {
      tie(unit, used, discount(Math.max(used.users.size, unit.uses.size)));
    }
    const inFile = unit.isFile ? (files.get(unit.file) ?? []) : [];
    for (const declared of inFile)
      if (declared !== unit) tie(unit, declared, FILE_TIE * discount(inFile.length));
  }

  const resolution = Math.max(1, totalWeight / SCALE);
  // Plain sweeps in the order of the ids give the same answer every time, and let an edit disturb the least.
  const communities = louvain(graph, { resolution, randomWalk: false, fastLocalMoves: false });
  return [...groupBy(positions, ([, position]) => String(communities[position])).values()].map((group) =>
    group.map(([unit]) => unit),
  );
}

/** A tie to a hub says little. Its weight halves at 4, 16, 64 and so on, so that one more user seldom alters any. */
function discount(neighbours: number): number {
  return 2 ** -Math.floor(Math.log2(neighbours) / 2);
}

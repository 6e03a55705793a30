import { UndirectedGraph } from 'graphology';
import louvain from 'graphology-communities-louvain';
import { groupBy } from '../model/group';
import type { Unit } from './network';
import { teamsOf, type Team } from './teams';

/**
 * Modularity weighs each group against the whole graph, so its groups grow with the workspace, and one new edge can
 * tip a close call anywhere. Above this total weight, groups are judged as if the graph had just this much.
 */
const SCALE = 100;
/** How strongly a declaration is tied to its file, where a use counts 1. */
const FILE_TIE = 0.5;
export const HUB_USERS = 8;

/** Groups the declarations outside tests, with their files, by the Louvain method. Barrels declare nothing. */
export function partition(units: readonly Unit[]): Unit[][] {
  const teams = teamsOf(units);
  const graph = new UndirectedGraph<object, { weight: number }>();
  // The library keeps nodes in a plain object, so they go by their positions and not by users' names.
  for (const { position } of teams) graph.addNode(position);

  let totalWeight = 0;
  const tie = (a: Team, b: Team, weight: number) => {
    graph.updateEdge(a.position, b.position, (old) => ({ weight: (old.weight ?? 0) + weight }));
    totalWeight += weight;
  };
  const byFile = groupBy(teams, ({ leader }) => leader.file);
  for (const team of teams) {
    for (const used of [...team.uses].sort((a, b) => a.position - b.position)) {
      tie(team, used, Math.min(shareOf(used), discount(team.uses.size)));
    }
    const inFile = team.leader.isFile ? (byFile.get(team.leader.file) ?? []) : [];
    for (const declared of inFile)
      if (declared !== team) tie(team, declared, FILE_TIE * discount(inFile.length));
  }

  const resolution = Math.max(1, totalWeight / SCALE);
  // Plain sweeps in the order of the ids give the same answer every time, and let an edit disturb the least.
  const communities = louvain(graph, { resolution, randomWalk: false, fastLocalMoves: false });
  const groups = groupBy(teams, ({ position }) => String(communities[position]));
  return [...groups.values()].map((group) => group.flatMap((team) => team.units));
}

/** All the ties to a hub together weigh no more than two ordinary ones, so it draws no groups together. */
function shareOf({ users }: Team): number {
  return users.size >= HUB_USERS ? 2 ** -Math.floor(Math.log2(users.size)) : discount(users.size);
}

/** One tie among many says little. Its weight halves at 4, 16, 64 and so on, so that one more seldom alters any. */
function discount(neighbours: number): number {
  return 2 ** -Math.floor(Math.log2(neighbours) / 2);
}

import { groupBy } from '../model/group';
import type { SymbolGraph } from '../model/graph';
import type { Project } from '../model/workspace';
import { compareText } from '../query/navigate';
import { projectNamer } from '../query/view/view';
import { communitiesOf, type Community } from './communities';
import { networkOf, type Unit } from './network';

export interface Cluster {
  /** The `community` of its nodes in the export. */
  readonly id: number;
  readonly name: string;
  /** The ids of its top-level declarations outside tests, the most used first. */
  readonly symbols: readonly string[];
  /** How many uses lead from one of its members to another. */
  readonly links: number;
  /** Those as a share of all the uses that touch it, outside tests. */
  readonly cohesion: number;
  /** How many of its symbols each project holds, the most first. With more than one, it straddles them. */
  readonly projects: readonly { readonly project: string; readonly symbols: number }[];
}

/** A symbol that has most of its users in one other project. */
export interface UsedElsewhere {
  readonly symbol: string;
  readonly project: string;
  readonly usedFrom: string;
  readonly usersThere: number;
  readonly users: number;
}

export interface Clusters {
  /** Those with the most uses inside them first. */
  readonly clusters: readonly Cluster[];
  readonly usedElsewhere: readonly UsedElsewhere[];
}

type ProjectOf = (unit: Unit) => string | undefined;

/** One user elsewhere is what any export has. */
const FEWEST_USERS = 2;

/** The communities in which one member uses another, and the symbols that may be in the wrong project. */
export function clustersOf(graph: SymbolGraph, projects: readonly Project[]): Clusters {
  const nameOf = projectNamer(projects);
  const projectOf: ProjectOf = ({ file }) => nameOf(file);
  const communities = communitiesOf(networkOf(graph));
  return {
    clusters: communities
      .map((community) => describe(community, projectOf))
      .filter(({ links, symbols }) => links > 0 && symbols.length > 1)
      .sort((a, b) => b.links - a.links || compareText(a.name, b.name) || a.id - b.id),
    usedElsewhere: communities
      .flatMap(({ symbols }) => symbols.flatMap((symbol) => usedElsewhere(symbol, projectOf)))
      .sort((a, b) => b.usersThere - a.usersThere || compareText(a.symbol, b.symbol)),
  };
}

function describe({ id, name, symbols, units }: Community, projectOf: ProjectOf): Cluster {
  const members = new Set(units.filter(({ isTest }) => !isTest));
  const used = [...members].flatMap(({ uses }) => [...uses]);
  const usersOutside = [...members].flatMap(({ users }) => [...users]).filter((user) => !members.has(user));
  const links = used.filter((unit) => members.has(unit)).length;
  return {
    id,
    name,
    symbols: symbols.map((symbol) => symbol.id),
    links,
    cohesion: links && Math.round((100 * links) / (used.length + usersOutside.length)) / 100,
    projects: byProject(symbols, projectOf).map(([project, count]) => ({ project, symbols: count })),
  };
}

function usedElsewhere(symbol: Unit, projectOf: ProjectOf): UsedElsewhere[] {
  const project = projectOf(symbol);
  const [[usedFrom, usersThere] = ['', 0]] = byProject([...symbol.users], projectOf);
  const users = symbol.users.size;
  const isMostly = usersThere >= FEWEST_USERS && usersThere * 2 > users;
  return project && isMostly && usedFrom !== project
    ? [{ symbol: symbol.id, project, usedFrom, usersThere, users }]
    : [];
}

/** The most first. Files that are in no project are left out. */
function byProject(units: readonly Unit[], projectOf: ProjectOf): [project: string, count: number][] {
  const names = units.flatMap((unit) => projectOf(unit) ?? []);
  return Array.from(groupBy(names, String), ([name, same]): [string, number] => [name, same.length]).sort(
    ([a, inA], [b, inB]) => inB - inA || compareText(a, b),
  );
}

import { groupBy } from '../model/group';
import { digestOf } from '../model/digest';
import { compareText } from '../query/navigate';
import { unitsOf, type Network, type Unit } from './network';
import { HUB_USERS, partition } from './partition';
import { leaderOf } from './teams';

export interface Community {
  /** It comes from one member's id and not from a position in a list, so other communities cannot shift it. */
  readonly id: number;
  readonly name: string;
  /** The declarations that shaped it, the most used first. */
  readonly symbols: readonly Unit[];
  /** Those, their files, and the tests and barrels that go with them. */
  readonly units: readonly Unit[];
}

const NAMED_SYMBOLS = 2;
/** Ids are short enough to type. Two that clash are told apart by counting on. */
const ID_RANGE = 10_000_000;

/** Puts every node in one community. The same network gives the same answer, in whatever order it is listed. */
export function communitiesOf(network: Network): Community[] {
  const units = unitsOf(network);
  const groups = partition(units);
  const homes = new Map(groups.flatMap((group) => group.map((unit) => [unit, group])));
  const followers = new Map(groups.map((group): [Unit[], Unit[]] => [group, []]));
  const leftOver = units.filter((unit) => !homes.has(unit));
  for (const inFile of groupBy(leftOver, ({ file }) => file).values()) {
    const home = favouriteOf(inFile, homes);
    if (home) followers.get(home)?.push(...inFile);
    else followers.set(inFile, []);
  }

  const taken = new Set<number>();
  const anchored = Array.from(followers, ([group, others]) => ({ group, others, anchor: anchorOf(group) }));
  return anchored
    .sort((a, b) => compareText(a.anchor, b.anchor))
    .map(({ group, others, anchor }) => {
      let id = parseInt(anchor.slice(0, 12), 16) % ID_RANGE;
      while (taken.has(id)) id++;
      taken.add(id);
      const symbols = mostUsedFirst(group.filter(({ isFile, isTest }) => !isFile && !isTest));
      const named = symbols.length > 0 ? symbols : group.slice(0, 1);
      const names = [...new Set(named.map(({ name }) => name))].slice(0, NAMED_SYMBOLS);
      return { id, name: names.join(', '), symbols, units: [...group, ...others] };
    });
}

/** A test or a barrel goes where most of what it uses is, or else most of what it imports. */
function favouriteOf(inFile: readonly Unit[], homes: ReadonlyMap<Unit, Unit[]>): Unit[] | undefined {
  const placed = (relation: 'uses' | 'imports') =>
    inFile.flatMap((unit) => [...unit[relation]]).filter((unit) => homes.has(unit));
  const used = placed('uses');
  const votes = new Map<Unit[] | undefined, number>();
  for (const unit of (used.length > 0 ? used : placed('imports')).sort((a, b) => compareText(a.id, b.id))) {
    const home = homes.get(unit);
    // What everything uses, such as a helper for tests, says little about any one user.
    votes.set(home, (votes.get(home) ?? 0) + 1 / (1 + unit.users.size));
  }
  return [...votes].sort(([, a], [, b]) => b - a)[0]?.[0];
}

/**
 * The least digest of a file's path. An edit to a function adds no file, and a file that comes or goes is seldom it.
 * A hub is torn between its users' communities, so its file counts only where there is no other.
 */
function anchorOf(group: readonly Unit[]): string {
  const files = group.filter(({ isFile }) => isFile);
  const withHubs = new Set(group.filter(({ users }) => users.size >= HUB_USERS).map(({ file }) => file));
  const settled = files.filter(({ file }) => !withHubs.has(file));
  const candidates =
    [settled, files].find(({ length }) => length > 0) ?? group.filter((unit) => leaderOf(unit) === unit);
  const digests = candidates.map(({ id }) => digestOf(id));
  return digests.reduce((least, digest) => (digest < least ? digest : least));
}

/** Users are counted in doublings, so that one more seldom renames a community. Larger classes break a tie. */
function mostUsedFirst(symbols: readonly Unit[]): Unit[] {
  const rankOf = ({ users }: Unit) => Math.ceil(Math.log2(users.size + 1));
  return symbols.toSorted(
    (a, b) => rankOf(b) - rankOf(a) || b.nodes.length - a.nodes.length || compareText(a.id, b.id),
  );
}

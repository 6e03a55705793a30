import { groupBy } from '../model/group';
import type { Unit } from './network';

/** A unit with its private helpers. They are clustered as one, so that extracting or inlining a helper moves nothing. */
export interface Team {
  /** In the order of the leaders' ids. */
  readonly position: number;
  readonly leader: Unit;
  readonly units: Unit[];
  readonly uses: Set<Team>;
  readonly users: Set<Team>;
}

/** The teams of the files that declare something and are not tests. */
export function teamsOf(units: readonly Unit[]): Team[] {
  const byFile = groupBy(units, ({ file }) => file);
  const shipped = units.filter(
    ({ file, isTest }) => !isTest && byFile.get(file)?.some(({ isFile }) => !isFile),
  );
  const leaders = new Map(shipped.map((unit) => [unit, leaderOf(unit)]));
  const teams = shipped
    .filter((unit) => leaders.get(unit) === unit)
    .map((leader, position): Team => ({ position, leader, units: [], uses: new Set(), users: new Set() }));
  const byLeader = new Map<Unit | undefined, Team>(teams.map((team) => [team.leader, team]));
  const teamOf = (unit: Unit) => byLeader.get(leaders.get(unit));

  for (const unit of shipped) {
    const team = teamOf(unit);
    team?.units.push(unit);
    for (const used of [...unit.uses].map(teamOf)) {
      if (!team || !used || used === team) continue;
      team.uses.add(used);
      used.users.add(team);
    }
  }
  return teams;
}

/** Follows sole users within the file. Helpers that only call each other in a ring each lead themselves. */
export function leaderOf(unit: Unit): Unit {
  const passed = new Set<Unit>();
  let current = unit;
  while (!passed.has(current)) {
    passed.add(current);
    const [user] = current.users;
    if (!user || current.isFile || current.users.size > 1 || user.file !== current.file) break;
    current = user;
  }
  return current;
}

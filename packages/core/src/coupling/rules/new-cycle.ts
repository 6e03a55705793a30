import { languageOf } from '../../languages/registry';
import type { Change, Revision } from '../change';
import { imports, Links } from '../links';
import { cyclesOf, shortestLoop } from '../loops';
import { hasGrown, importStep, type Rule, type Violation } from './rule';

type Level = 'files' | 'projects';

/** Bounds the search when a change adds a whole tangle, and the length of a report. */
const MAX_CLOSING_LINKS = 100;
const MAX_STEPS = 20;

export const newCycle: Rule<'new-cycle'> = {
  summary: 'A run-time import cycle between files or projects is new or has grown.',
  remedy:
    'Move what both sides need into a module of its own, or import from the defining file, not a barrel.',
  check: (change, { minIncrease }) => [
    ...newCycles(change, 'projects', minIncrease),
    ...newCycles(change, 'files', minIncrease),
  ],
};

function newCycles(change: Change, level: Level, minIncrease: number): Violation[] {
  const old = linksOf(change.before, level);
  const current = linksOf(change.after, level);
  const oldCycleOf = new Map(cyclesOf(old).flatMap((cycle) => [...cycle].map((id) => [id, cycle] as const)));

  return cyclesOf(current).flatMap((cycle): Violation[] => {
    const members = [...cycle].sort();
    const before = members.reduce((size, id) => Math.max(size, oldCycleOf.get(id)?.size ?? 0), 0);
    if (!hasGrown(before, cycle.size, minIncrease)) return [];

    const wereTied = (a: string, b: string) => oldCycleOf.get(a)?.has(b);
    const closing = members.flatMap((source) =>
      [...current.from(source).keys()]
        .filter((target) => cycle.has(target) && !old.from(source).has(target) && !wereTied(source, target))
        .map((target) => ({ source, target })),
    );
    // The cycle is larger than any old one, so at least one of its links is new.
    const loop = closing
      .slice(0, MAX_CLOSING_LINKS)
      .map(({ source, target }) => shortestLoop(current, cycle, source, target))
      .reduce((shortest, other) => (other.length < shortest.length ? other : shortest));
    const edges = loop.map((id, index) => current.from(id).get(loop[(index + 1) % loop.length]!)!);

    const status = before === 0 ? 'new' : 'worse';
    const effect = before === 0 ? `closes a cycle of` : `grows a cycle from ${before} to`;
    const within = members.flatMap((id) => [...current.from(id)].filter(([target]) => cycle.has(target)));
    return [
      {
        found: {
          rule: 'new-cycle',
          status,
          level,
          loop,
          before,
          after: cycle.size,
          message: `Importing ${loop[1]} from ${loop[0]} ${effect} ${cycle.size} ${level}.`,
          file: edges[0]!.file,
          line: edges[0]!.line,
          evidence: edges.slice(0, MAX_STEPS).map(importStep),
        },
        identity: [level, ...members.map(change.formerId).sort()],
        paths: within.map(([, edge]) => edge.file),
      },
    ];
  });
}

/** A lazy import cannot upset the order in which files load, but it still ties the builds of two projects. */
function linksOf({ graph, projectOf }: Revision, level: Level): Links {
  const counted = imports(graph).filter(({ file, loads }) =>
    level === 'files' ? loads === 'eagerly' && !languageOf(file)?.inertImports : loads !== 'never',
  );
  return new Links(counted, level === 'files' ? (file) => file : projectOf);
}

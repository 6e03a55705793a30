import { createHash } from 'node:crypto';
import { type Selection, type TargetId, type TargetSelection, UserError } from '@nx-impact/core/model';
import type { SelectionToRun } from '../tasks/select-for-run';
import { taskName as idOf } from '../tasks/task-id';
import type { Timings } from './timings';

export interface Shard {
  /** From 1. */
  readonly index: number;
  readonly count: number;
}

/** What one shard answers for. It is worked out without records, which differ between machines. */
export interface Share {
  /** Whether this shard runs the test, if it has to run at all. */
  readonly isOwn: (test: TargetId & { readonly file: string }) => boolean;
  /** Each task has one home. That shard runs it if it is whole, and sees to its reports and its prerequisites. */
  readonly isHome: (task: TargetId) => boolean;
}

export const EVERYTHING: Share = { isOwn: () => true, isHome: () => true };

export function parseShard(text: string): Shard {
  const [, index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.map(Number) ?? [];
  if (index < 1 || index > count)
    throw new UserError(`"${text}" is not a shard: write i/n with i from 1 to n, such as 2/4.`);
  return { index, count };
}

/** Shards that cut different selections leave files out. So one that may disagree with the others runs all of its own. */
export function agreedShard(
  shard: Shard | undefined,
  [accident]: readonly string[],
): { shard: Shard | undefined; warnings: string[] } {
  if (!shard || !accident) return { shard, warnings: [] };
  const cause = `${accident}, which may not have happened in the other shards`;
  return { shard: undefined, warnings: [`This shard runs the whole selection, because ${cause}.`] };
}

/** Equal in shards that cut the same selection. */
export function fingerprintOf({ targets, wholeTargets }: Selection): string {
  const work = [
    ...targets.flatMap((target) => target.selected.map((file) => `${idOf(target)}\0${file}`)),
    ...wholeTargets.map(idOf),
  ];
  return createHash('sha256').update(work.sort().join('\n')).digest('hex').slice(0, 8);
}

/**
 * One of `count` shares in a static selection. Targets that cannot be divided are dealt out in turn. The selected files
 * of the others are cut into consecutive runs, so that few projects start in more than one shard. A record may still
 * select any other file, which belongs to its target's home.
 */
export function shareOf(
  selection: Selection,
  { index, count }: Shard,
  isDivisible: (target: TargetSelection) => boolean,
  timings: Timings = new Map(),
): Share {
  const targets = selection.targets.toSorted((a, b) => (idOf(a) < idOf(b) ? -1 : 1));
  const started = targets.filter(({ selected }) => selected.length > 0);
  const inTurn = (tasks: readonly TargetId[]) =>
    tasks
      .map(idOf)
      .sort()
      .map((id, position) => [id, position % count] as const);
  const homes = new Map([
    ...inTurn([...selection.wholeTargets, ...started.filter((target) => !isDivisible(target))]),
    ...inTurn(targets.filter(({ selected }) => selected.length === 0)),
  ]);

  const files = started
    .filter(isDivisible)
    .flatMap((target) => target.selected.toSorted().map((file) => ({ id: idOf(target), file })));
  const weightOf = weigher(timings);
  const total = files.reduce((sum, { file }) => sum + weightOf(file), 0);
  const owners = new Map<string, number>();
  let before = 0;
  for (const { id, file } of files) {
    const middle = before + weightOf(file) / 2;
    const owner = Math.floor((middle * count) / total);
    owners.set(`${id}\0${file}`, owner);
    if (!homes.has(id)) homes.set(id, owner);
    before += weightOf(file);
  }

  const homeOf = (task: TargetId) => homes.get(idOf(task)) ?? 0;
  return {
    isOwn: (test) => (owners.get(`${idOf(test)}\0${test.file}`) ?? homeOf(test)) === index - 1,
    isHome: (task) => homeOf(task) === index - 1,
  };
}

/** A file that has no timing is taken to be a typical one. */
function weigher(timings: Timings): (file: string) => number {
  const known = [...timings.values()].sort((a, b) => a - b);
  const median = known[Math.floor(known.length / 2)] ?? 1;
  return (file) => Math.max(timings.get(file) ?? median, 1);
}

/** The part of a selection that lies in a share. */
export function partOf(selection: SelectionToRun, { isOwn, isHome }: Share): SelectionToRun {
  const targets = selection.targets.map((verdict) => {
    const { project, target, selected, skipped, failed } = verdict;
    const isMine = (file: string) => isOwn({ project, target, file });
    const handedOver = selected.filter((file) => !isMine(file));
    return {
      ...verdict,
      selected: selected.filter(isMine),
      skipped: [...skipped, ...handedOver].sort(),
      failed: failed?.filter(isMine),
      elsewhere: [...handedOver, ...skipped.filter((file) => !isMine(file))],
    };
  });
  const tests = selection.tests.filter(isOwn);
  return { ...selection, tests, targets, wholeTargets: selection.wholeTargets.filter(isHome) };
}

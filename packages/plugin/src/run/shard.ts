import { createHash } from 'node:crypto';
import { type Selection, type TargetId, type TargetSelection, UserError } from '@nx-impact/core/model';

export interface Shard {
  /** From 1. */
  readonly index: number;
  readonly count: number;
}

const idOf = ({ project, target }: TargetId) => `${project}:${target}`;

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
 * One of `count` parts of a selection, which together run all of it. Targets that run whole are dealt out in turn.
 * Files are cut into consecutive runs, so that few projects start in more than one shard.
 */
export function shardOf(
  selection: Selection,
  { index, count }: Shard,
  isDivisible: (target: TargetSelection) => boolean,
): Selection {
  const targets = selection.targets.toSorted((a, b) => (idOf(a) < idOf(b) ? -1 : 1));
  const indivisible = targets.filter((target) => target.selected.length > 0 && !isDivisible(target));
  const wholes = [...selection.wholeTargets, ...indivisible].map(idOf).sort();
  const myWholes = new Set(wholes.filter((_, position) => position % count === index - 1));

  const files = targets.filter(isDivisible).flatMap((t) => t.selected.map((file) => `${idOf(t)}\0${file}`));
  const cut = (shards: number) => Math.floor((files.length * shards) / count);
  const myFiles = new Set(files.slice(cut(index - 1), cut(index)));
  const isMine = (id: string, file: string) => myWholes.has(id) || myFiles.has(`${id}\0${file}`);

  return {
    ...selection,
    tests: selection.tests.filter((test) => isMine(idOf(test), test.file)),
    wholeTargets: selection.wholeTargets.filter((target) => myWholes.has(idOf(target))),
    targets: targets.map((target) => ({
      ...target,
      selected: target.selected.filter((file) => isMine(idOf(target), file)),
      skipped: [...target.skipped, ...target.selected.filter((file) => !isMine(idOf(target), file))].sort(),
    })),
  };
}

import { UserError } from '@nx-impact/core/model/error';
import type { Selection, TargetSelection } from '@nx-impact/core/model/selection';
import type { TargetId } from '@nx-impact/core/model/test-target';

export interface Shard {
  /** From 1. */
  readonly index: number;
  readonly count: number;
}

export function parseShard(text: string): Shard {
  const [, index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.map(Number) ?? [];
  if (index < 1 || index > count)
    throw new UserError(`"${text}" is not a shard: write i/n with i from 1 to n, such as 2/4.`);
  return { index, count };
}

/** Shards that cut different selections leave files out. So one that may disagree with the others runs all of its own. */
export function agreedShard(
  shard: Shard | undefined,
  [slow]: readonly TargetId[],
): { shard: Shard | undefined; warnings: string[] } {
  if (!shard || !slow) return { shard, warnings: [] };
  const cause = `the config of ${slow.project}:${slow.target} did not load in time, and other shards may have loaded it`;
  return { shard: undefined, warnings: [`This shard runs the whole selection, because ${cause}.`] };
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
  const idOf = ({ project, target }: { project: string; target: string }) => `${project}:${target}`;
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

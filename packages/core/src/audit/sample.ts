import { createHash } from 'node:crypto';
import { languageOf } from '../languages/registry';
import type { Breakage } from '../model/breakage';
import type { Snapshot } from '../model/snapshot';

export interface Subject extends Breakage {
  /** `path#Class.member`. */
  readonly id: string;
  readonly file: string;
  /** The text of the file, which the offsets refer to. */
  readonly source: string;
}

/** Up to `count` functions from `files`, the same for the same seed. No file gives a second before all have given one. */
export async function sampleFunctions(
  snapshot: Snapshot,
  files: readonly string[],
  count: number,
  seed: number,
): Promise<Subject[]> {
  const shuffled = <Item>(items: readonly Item[], keyOf: (item: Item) => string) =>
    items
      .map((item) => ({
        item,
        rank: createHash('sha1')
          .update(`${seed} ${keyOf(item)}`)
          .digest('hex'),
      }))
      .sort((a, b) => (a.rank < b.rank ? -1 : 1))
      .map(({ item }) => item);

  const turns: Subject[][] = [];
  for (const file of shuffled(files, String)) {
    if (turns[0]?.length === count) break;
    const source = snapshot.read(file) ?? '';
    const breakages = (await languageOf(file)?.breakages?.(file, source)) ?? [];
    const subjects = breakages.map((breakage) => ({
      ...breakage,
      file,
      source,
      id: `${file}#${breakage.name}`,
    }));
    shuffled(subjects, ({ id }) => id).forEach((subject, turn) => (turns[turn] ??= []).push(subject));
  }
  return turns.flat().slice(0, count);
}

/** The new text of each file in which a function is broken. */
export function brokenTexts(subjects: readonly Subject[]): Map<string, string> {
  const texts = new Map(subjects.map(({ file, source }) => [file, source]));
  const insertions = subjects.flatMap(({ file, insertions }) =>
    insertions.map((edit) => ({ file, ...edit })),
  );
  for (const { file, offset, text } of insertions.sort((a, b) => b.offset - a.offset)) {
    const before = texts.get(file) ?? '';
    texts.set(file, before.slice(0, offset) + text + before.slice(offset));
  }
  return texts;
}

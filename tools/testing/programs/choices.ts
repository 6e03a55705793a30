import { createHash } from 'node:crypto';

/**
 * The seed decides a program. `flipped` names one of its edit sites, which then takes its second form, so two runs
 * of a generator with the same seed give a program before and after one edit.
 */
export function createChoices(seed: number, flipped?: number) {
  let draws = 0;
  let sites = 0;
  let names = 0;
  const below = (limit: number) =>
    createHash('md5').update(`${seed} ${draws++}`).digest().readUInt32BE() % limit;
  const site = (before: string, after: string) => (sites++ === flipped ? after : before);
  return {
    below,
    pick: <Item>(items: readonly Item[]) => items[below(items.length)],
    site,
    /** A string that an edit may change. */
    literal: () => site(`'s${names++}'`, `'edited'`),
    name: (prefix: string) => `${prefix}${names++}`,
    siteCount: () => sites,
  };
}

export type Choices = ReturnType<typeof createChoices>;

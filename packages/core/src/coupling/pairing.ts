/** Things to pair, each with what is known about it. */
type Described<Description> = ReadonlyMap<string, Description>;

const MIN_SIMILARITY = 0.5;
/** A trait that so many share says little, and following it would make a large move quadratic. */
const MAX_HOLDERS = 50;

/** Pairs those with equal keys. Several with one key pair up in order, as the files of a moved folder do. */
export function pairEqual(gone: Described<string>, come: Described<string>): [string, string][] {
  const holders = holdersOf([...come].map(([id, key]) => [id, [key]]));
  for (const ids of holders.values()) ids.sort().reverse();
  return [...gone.keys()].sort().flatMap((id): [string, string][] => {
    const partner = holders.get(gone.get(id)!)?.pop();
    return partner === undefined ? [] : [[id, partner]];
  });
}

/** Pairs those that share at least half of their traits, the most alike first. */
export function pairSimilar(
  gone: Described<ReadonlySet<string>>,
  come: Described<ReadonlySet<string>>,
): [string, string][] {
  const holders = holdersOf(come);
  const candidates = [...gone].flatMap(([from, traits]) => {
    const rare = [...traits]
      .map((trait) => holders.get(trait) ?? [])
      .filter((ids) => ids.length <= MAX_HOLDERS);
    return [...new Set(rare.flat())]
      .map((to) => ({ from, to, similarity: similarity(traits, come.get(to)!) }))
      .filter(({ similarity }) => similarity >= MIN_SIMILARITY);
  });

  const pairs: [string, string][] = [];
  const taken = new Set<string>();
  for (const { from, to } of candidates.sort((a, b) => b.similarity - a.similarity)) {
    if (taken.has(from) || taken.has(to)) continue;
    taken.add(from).add(to);
    pairs.push([from, to]);
  }
  return pairs;
}

function similarity(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  return (2 * [...a].filter((trait) => b.has(trait)).length) / (a.size + b.size);
}

function holdersOf(described: Iterable<readonly [string, Iterable<string>]>): Map<string, string[]> {
  const holders = new Map<string, string[]>();
  for (const [id, traits] of described) {
    for (const trait of traits) {
      if (!holders.has(trait)) holders.set(trait, []);
      holders.get(trait)!.push(id);
    }
  }
  return holders;
}

import type { Fields } from './document';

export type Versions<Value> = readonly [base: Value, ours: Value, theirs: Value];

export interface RecordRules<Item> {
  /** For a record that both sides have. */
  both(before: Item | undefined, ours: Item, theirs: Item): Item;
  /** For a record that one side added. */
  added?(item: Item, side: 'ours' | 'theirs'): Item;
}

/** Records with the same key are versions of one. What either side deleted stays deleted. */
export function mergeRecords<Item>(
  [base, ours, theirs]: Versions<ReadonlyMap<string, Item>>,
  { both, added = (item) => item }: RecordRules<Item>,
): Item[] {
  return [...new Set([...ours.keys(), ...theirs.keys()])].flatMap((key) => {
    const [before, our, their] = [base.get(key), ours.get(key), theirs.get(key)];
    if (our && their) return [both(before, our, their)];
    if (before) return [];
    return our ? [added(our, 'ours')] : their ? [added(their, 'theirs')] : [];
  });
}

/** Another tool may have written several records with one key. Each is then known by its place among them. */
export function numbered<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item> {
  const counts = new Map<string, number>();
  return new Map(
    items.map((item) => {
      const key = keyOf(item);
      const count = (counts.get(key) ?? 0) + 1;
      counts.set(key, count);
      return [`${key}\0${count}`, item];
    }),
  );
}

/** Where both changed a field, ours wins. */
export function mergeFields<Item extends Fields>(base: Fields | undefined, ours: Item, theirs: Item): Item {
  const merged = Object.keys({ ...ours, ...theirs }).map((name) => {
    const untouched = JSON.stringify(ours[name]) === JSON.stringify(base?.[name]);
    return [name, untouched ? theirs[name] : ours[name]];
  });
  return Object.fromEntries(merged.filter(([, value]) => value !== undefined));
}

export function mapVersions<From, To>(
  [base, ours, theirs]: Versions<From>,
  map: (side: From) => To,
): Versions<To> {
  return [map(base), map(ours), map(theirs)];
}

// Istanbul numbers its counters through a file, so any edit may renumber them. Within one region they keep their order.
import type { Outline } from './outline';

interface Location {
  readonly start: { readonly line: number; readonly column: number };
}

/** The counts of Istanbul's `FileCoverage`: of statements, functions, and the arms of branches. */
export interface Counts {
  readonly s: Readonly<Record<string, number>>;
  readonly f: Readonly<Record<string, number>>;
  readonly b: Readonly<Record<string, readonly number[]>>;
}

/** Its positions are in the text that was instrumented, before any source map is applied. */
export interface FileCounters extends Counts {
  readonly statementMap: Readonly<Record<string, Location>>;
  readonly fnMap: Readonly<Record<string, { readonly loc: Location }>>;
  readonly branchMap: Readonly<Record<string, { readonly loc: Location }>>;
}

/** By the key of each region in which something ran, the counts of its own text. */
export type PackedCounters = Readonly<Record<string, readonly number[]>>;

type Counter = readonly [kind: 's' | 'f', id: string] | readonly [kind: 'b', id: string, arm: number];

export function packCounters(outline: Outline, file: FileCounters): PackedCounters {
  const countOf = (counter: Counter) =>
    (counter[0] === 'b' ? file.b[counter[1]]?.[counter[2]] : file[counter[0]][counter[1]]) ?? 0;
  const all = [...countersByRegion(outline, file)].map(
    ([key, counters]) => [key, counters.map(countOf)] as const,
  );
  return Object.fromEntries(all.filter(([, counts]) => counts.some((count) => count > 0)));
}

/** `empty` is what the instrumenter made of the outline's code. Undefined if code that ran has changed. */
export function unpackCounters<File extends FileCounters>(
  outline: Outline,
  packed: PackedCounters,
  empty: File,
): File | undefined {
  const regions = countersByRegion(outline, empty);
  const [s, f] = [{ ...empty.s }, { ...empty.f }];
  const b = Object.fromEntries(Object.entries(empty.b).map(([id, arms]) => [id, [...arms]]));
  for (const [key, counts] of Object.entries(packed)) {
    if (outline.hasLost(key)) continue;
    const counters = regions.get(key);
    if (counters?.length !== counts.length) return undefined;
    counters.forEach((counter, index) => {
      const count = counts[index] ?? 0;
      if (counter[0] === 'b') b[counter[1]]?.splice(counter[2], 1, count);
      else ({ s, f })[counter[0]][counter[1]] = count;
    });
  }
  return { ...empty, s, f, b };
}

function countersByRegion(outline: Outline, file: FileCounters): Map<string, Counter[]> {
  const breaks = outline.code.matchAll(/\r\n|[\n\r\u2028\u2029]/g);
  const lineStarts = [0, ...Array.from(breaks, (found) => found.index + found[0].length)];
  const regions = new Map<string, Counter[]>();
  const add = ({ start }: Location, counter: Counter) => {
    const key = outline.regionsAt((lineStarts[start.line - 1] ?? 0) + start.column).at(-1)?.key ?? '';
    const counters = regions.get(key) ?? [];
    counters.push(counter);
    regions.set(key, counters);
  };
  for (const [id, location] of Object.entries(file.statementMap)) add(location, ['s', id]);
  for (const [id, { loc }] of Object.entries(file.fnMap)) add(loc, ['f', id]);
  for (const [id, { loc }] of Object.entries(file.branchMap))
    file.b[id]?.forEach((_, arm) => add(loc, ['b', id, arm]));
  return regions;
}

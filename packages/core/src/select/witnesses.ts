import type { Reason } from '../model/selection';
import type { TargetId } from '../model/test-target';

/**
 * Whether a file loads at all is the runner's business, and no model of that is complete. So a changed file is loaded
 * by at least one selected test, its witness, in each way in which it is loaded.
 */
export interface Loading {
  /** The file that has to be loaded. */
  readonly file: string;
  /** Equal for the tests that load the file alike, such as a digest of their compiler's settings. */
  readonly way: string;
  /** The line that explains the choice. It completes "The test loads `file`, …". */
  readonly why: string;
  readonly loader: Loader;
  /** False if the test may not get to the file, as when it is imported inside a function. */
  readonly certain: boolean;
}

/** A test file under one suite. */
export interface Loader {
  readonly test: string;
  readonly target: TargetId;
  /** What the suite has selected so far. A witness is added to it. */
  readonly selected: Map<string, Reason>;
  /** Whether the test is in the project of the file, which every run of affected projects includes. */
  readonly isNear?: boolean;
}

/** One file in one way, with the tests that are sure to load it so and those that only may. */
interface Need {
  readonly certain: Loading[];
  readonly possible: Loading[];
}

/**
 * Selects tests until each file is loaded in each way. A test that is selected anyway serves. The choice depends on
 * the loadings alone, and not on their order, so every machine and every shard makes the same one.
 */
export function addWitnesses(loadings: Iterable<Loading>): void {
  const needs = needsOf(loadings);
  // Where no test is sure to load the file, each that may has to run.
  for (const { certain, possible } of needs) {
    if (certain.length === 0) possible.forEach(select);
  }
  const isOpen = ({ certain }: Need): boolean => certain.length > 0 && !certain.some(isSelected);
  for (let open = needs.filter(isOpen); open.length > 0; open = open.filter(isOpen)) {
    select(mostUseful(open));
  }
}

function needsOf(loadings: Iterable<Loading>): Need[] {
  const needs = new Map<string, Need>();
  for (const loading of loadings) {
    // Targets of other names are often run by other jobs, or not at all, so they cannot vouch for each other.
    const key = [loading.file, loading.way, loading.loader.target.target].join('\0');
    const need = needs.get(key) ?? { certain: [], possible: [] };
    needs.set(key, need);
    (loading.certain ? need.certain : need.possible).push(loading);
  }
  return [...needs].sort(([a], [b]) => compare(a, b)).map(([, need]) => need);
}

/** The test that meets the most needs. Of several, one near the change, and then the first by name. */
function mostUseful(needs: readonly Need[]): Loading {
  const offers = new Map<string, { loading: Loading; met: Set<Need>; isNear: boolean }>();
  for (const need of needs) {
    for (const loading of need.certain) {
      const { test, target, isNear = false } = loading.loader;
      const key = [test, target.project, target.target].join('\0');
      const offer = offers.get(key) ?? { loading, met: new Set(), isNear };
      offers.set(key, offer);
      offer.met.add(need);
      offer.isNear ||= isNear;
    }
  }
  const ranked = [...offers].sort(
    ([keyA, a], [keyB, b]) =>
      b.met.size - a.met.size || Number(b.isNear) - Number(a.isNear) || compare(keyA, keyB),
  );
  const [best] = ranked;
  if (!best) throw new Error('A witness was sought where no test loads the file.');
  return best[1].loading;
}

function isSelected({ loader }: Loading): boolean {
  return loader.selected.has(loader.test);
}

function select(loading: Loading): void {
  if (isSelected(loading)) return;
  const { file, why, loader, certain } = loading;
  const loads = certain ? 'loads' : 'may load';
  loader.selected.set(loader.test, {
    kind: 'witness',
    message: `${loads} ${file}, ${why}`,
    chain: [
      { file, note: 'has to be loaded by a test' },
      { file: loader.test, line: 1, note: `${loads} ${file}` },
    ],
  });
}

function compare(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

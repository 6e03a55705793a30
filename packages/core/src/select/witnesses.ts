import type { Loader, Loading } from '../model/loading';
import type { Reason } from '../model/selection';

export interface Witness {
  readonly loader: Loader;
  readonly reason: Reason;
}

/** One file in one way, with the tests that are sure to load it so and those that only may. */
interface Need {
  readonly certain: Loading[];
  readonly possible: Loading[];
}

/**
 * Chooses tests until each file is loaded in each way. A test `serves` if it runs anyway, or has passed
 * with the file as it is. The choice depends on the
 * loadings alone, and not on their order, so every machine and every shard makes the same one.
 */
export function chooseWitnesses(
  loadings: Iterable<Loading>,
  serves: (loading: Loading) => boolean,
): Witness[] {
  const chosen = new Map<string, Witness>();
  const keyOf = ({ suite, test }: Loader): string => `${suite} ${test}`;
  const runs = (loading: Loading): boolean => serves(loading) || chosen.has(keyOf(loading.loader));
  const choose = (loading: Loading): void => {
    if (!runs(loading)) chosen.set(keyOf(loading.loader), witnessOf(loading));
  };

  const needs = needsOf(loadings);
  // Where no test is sure to load the file, each that may has to run.
  for (const { certain, possible } of needs) {
    if (certain.length === 0) possible.forEach(choose);
  }
  const isOpen = ({ certain }: Need): boolean => certain.length > 0 && !certain.some(runs);
  for (let open = needs.filter(isOpen); open.length > 0; open = open.filter(isOpen)) {
    choose(mostUseful(open));
  }
  return [...chosen.values()];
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

function witnessOf({ file, why, loader, certain }: Loading): Witness {
  const loads = certain ? 'loads' : 'may load';
  const chain = [
    { file, note: 'has to be loaded by a test' },
    { file: loader.test, line: 1, note: `${loads} ${file}` },
  ];
  return { loader, reason: { kind: 'witness', message: `${loads} ${file}, ${why}`, chain } };
}

function compare(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

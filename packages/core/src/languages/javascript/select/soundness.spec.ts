// For a longer search, set SEEDS to a range such as 100-600, and REAL_SEEDS to one for the real Jest and Vitest.
import { generateProgram } from '@nx-impact/testing/programs/generate';
import { executeReally } from '@nx-impact/testing/programs/real-runners';
import {
  describeMiss,
  executeEach,
  footprintsAfter,
  searchProgram,
} from '@nx-impact/testing/programs/search';
import { seedsIn } from '@nx-impact/testing/programs/seeds';
import { generateWiring } from '@nx-impact/testing/programs/wiring';

const DAY = 86_400_000;
const GENERATORS = [
  ['in code', generateProgram],
  ['in imports, exports and what is read at load', generateWiring],
] as const;

async function expectNoMiss(seeds: number[], search: (seed: number) => ReturnType<typeof searchProgram>) {
  const total = { affected: 0, unaffected: 0, skipped: 0 };
  const misses: string[] = [];
  for (const seed of seeds) {
    const found = await search(seed);
    // One miss tells as much as all those of its program.
    misses.push(...found.misses.slice(0, 1).map((miss) => `Seed ${seed}: ${describeMiss(miss)}`));
    for (const key of ['affected', 'unaffected', 'skipped'] as const) total[key] += found[key];
  }
  expect(misses).toEqual([]);
  // Neither programs that observe nothing nor a selector that skips nothing would prove anything.
  expect(total.affected).toBeGreaterThanOrEqual(seeds.length);
  expect(total.skipped).toBeGreaterThan(total.unaffected / 3);
}

test.each(GENERATORS)(
  'every test whose result an edit %s changes is selected, and most others are not',
  (_, generate) => expectNoMiss(seedsIn(process.env.SEEDS ?? '1-6'), (seed) => searchProgram(seed, generate)),
  DAY,
);

test.each(GENERATORS)(
  'equal footprints give equal results, for any edit %s',
  async (_, generate) => {
    const misses: string[] = [];
    const pairs = { equal: 0, observed: 0 };
    for (const seed of seedsIn(process.env.SEEDS ?? '1-2')) {
      const before = generate(seed);
      const edits = Array.from({ length: before.sites }, (_, site) => generate(seed, site));
      const [results, ...resultsOfEdits] = await executeEach([before, ...edits]);
      const footprintsOf = await footprintsAfter(before);
      const footprints = await footprintsOf(before);
      for (const [edit, after] of edits.entries()) {
        const edited = await footprintsOf(after);
        before.tests.forEach((test, index) => {
          const isEqual = footprints[index] === edited[index];
          const isObserved = results[index] !== resultsOfEdits[edit][index];
          pairs.equal += Number(isEqual);
          pairs.observed += Number(isObserved);
          if (isEqual && isObserved) misses.push(`Seed ${seed}: ${describeMiss({ before, after, test })}`);
        });
      }
    }
    expect(misses.slice(0, 1)).toEqual([]);
    // Neither footprints that always differ nor edits that nothing observes would prove anything.
    expect(pairs.observed).toBeGreaterThan(0);
    expect(pairs.equal).toBeGreaterThan(pairs.observed / 2);
  },
  DAY,
);

test(
  'no test is missed when the real Jest and Vitest run the tests',
  () => {
    const { REAL_SEEDS } = process.env;
    // By default, a few edits of one program for each runner.
    const firstOf = (runner: string) =>
      seedsIn('1-20').filter((seed) => generateWiring(seed).runner === runner)[0];
    const seeds = REAL_SEEDS ? seedsIn(REAL_SEEDS) : ['jest', 'vitest'].map(firstOf);
    return expectNoMiss(seeds, (seed) =>
      searchProgram(seed, generateWiring, executeReally, REAL_SEEDS ? 1 : 6),
    );
  },
  DAY,
);

test.each(GENERATORS)(
  'a seed gives the same program, and an edit %s changes one of its files',
  (_, generate) => {
    const { files } = generate(1);
    expect(generate(1).files).toEqual(files);
    const edited = generate(1, 0).files;
    expect(Object.keys(files).filter((file) => files[file] !== edited[file])).toHaveLength(1);
  },
);

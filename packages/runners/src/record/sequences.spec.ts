// For a longer search, set SEQUENCE_SEEDS to a range such as 100-150.
import { seedsIn } from '@nx-impact/testing/programs/seeds';
import { runnerOf, searchSequences } from '@nx-impact/testing/programs/sequences';

const DAY = 86_400_000;

test.each(['jest', 'vitest'] as const)(
  'over records, edits, runs and branches under %s, no test that would fail is skipped',
  async (runner) => {
    const { SEQUENCE_SEEDS } = process.env;
    const all = seedsIn(SEQUENCE_SEEDS ?? '1-20').filter((seed) => runnerOf(seed) === runner);
    const found = await searchSequences(SEQUENCE_SEEDS ? all : all.slice(0, 3), runner);
    if (SEQUENCE_SEEDS) console.log(runner, all.length, 'seeds', { ...found, misses: found.misses.length });
    expect(found.misses.slice(0, 3)).toEqual([]);
    // Neither edits that break nothing nor records that spare nothing would prove anything.
    expect(found.failures).toBeGreaterThan(0);
    expect(found.skippedByRecord).toBeGreaterThan(0);
  },
  DAY,
);

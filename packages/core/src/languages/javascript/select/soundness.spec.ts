// Set SEEDS to a range such as 100-2000 for a longer search.
import { generateProgram } from '@nx-impact/testing/programs/generate';
import { describeMiss, searchProgram } from '@nx-impact/testing/programs/search';

const [first, last] = (process.env.SEEDS ?? '1-8').split('-').map(Number);

test('every test whose result an edit changes is selected, and most others are not', async () => {
  const total = { affected: 0, unaffected: 0, skipped: 0 };
  const misses: string[] = [];
  for (let seed = first; seed <= last; seed++) {
    const found = await searchProgram(seed);
    misses.push(...found.misses.map((miss) => `Seed ${seed}: ${describeMiss(miss)}`));
    for (const key of ['affected', 'unaffected', 'skipped'] as const) total[key] += found[key];
  }
  expect(misses).toEqual([]);
  // Neither programs that observe nothing nor a selector that skips nothing would prove anything.
  expect(total.affected).toBeGreaterThan(last - first);
  expect(total.skipped).toBeGreaterThan(total.unaffected / 3);
}, 3_600_000);

test('a seed gives the same program, and an edit changes one of its files', () => {
  const { files } = generateProgram(1);
  expect(generateProgram(1).files).toEqual(files);
  const edited = generateProgram(1, 0).files;
  expect(Object.keys(files).filter((file) => files[file] !== edited[file])).toHaveLength(1);
});

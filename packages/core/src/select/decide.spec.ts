import { decide } from './decide';

const changed = { files: ['math.ts'], symbols: ['math.ts#add'] };
const GROUNDS = ['whole', 'observes', 'witness', 'declared', 'shares'];
const reasonFor = (message) => ({ kind: 'uses', message, chain: [] });

test.each(GROUNDS)('the ground "%s" runs a test, and is shown before the later ones', (ground) => {
  const later = GROUNDS.slice(GROUNDS.indexOf(ground)).map((each) => [each, reasonFor(each)]);
  const decision = { runs: true, reason: reasonFor(ground) };

  expect(decide({ changed, [ground]: reasonFor(ground) })).toEqual(decision);
  expect(decide({ changed, ...Object.fromEntries(later) })).toEqual(decision);
});

test.each([
  [changed, 'the 1 changed symbol (math.ts#add)'],
  [{ files: [...'abcdef'], symbols: [] }, 'the 6 changed files (a, b, c, d, e, …)'],
  [{ files: [], symbols: [] }, 'nothing has changed'],
])('a test with no ground to run is skipped, and told what it was judged against', (changed, proof) => {
  expect(decide({ changed })).toEqual({ runs: false, proof: expect.stringContaining(proof) });
});

import { decide } from './decide';

const changed = { files: ['math.ts'], symbols: ['math.ts#add'] };
const GROUNDS = ['whole', 'observes', 'declared', 'witness', 'shares'];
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
  expect(decide({ changed })).toEqual({ runs: false, by: 'proof', proof: expect.stringContaining(proof) });
});

const because = (kind) => ({ kind, message: kind, chain: [] });
const unchanged = { files: [], symbols: [] };
const recordThat = (state) => ({ state, why: `it ${state}`, gaps: [] });

test.each(['whole', 'observes', 'declared', 'observed'])(
  'a record that holds outweighs the ground %s',
  (ground) => {
    const evidence = { [ground]: because('uses'), changed: unchanged };
    expect(decide({ ...evidence, record: recordThat('holds') })).toEqual({
      runs: false,
      by: 'record',
      proof: 'it holds',
    });
    expect(decide({ ...evidence, record: recordThat('stale') })).toEqual({
      runs: true,
      reason: because('uses'),
    });
  },
);

test.each(['pinned', 'witness', 'shares'])('the ground %s outweighs a record that holds', (ground) => {
  const decision = decide({ [ground]: because('widened'), record: recordThat('holds'), changed: unchanged });
  expect(decision).toEqual({ runs: true, reason: because('widened') });
});

test('a test that failed with this footprint runs, though nothing has changed', () => {
  expect(decide({ record: recordThat('failed'), changed: unchanged })).toMatchObject({
    reason: { kind: 'failed' },
  });
});

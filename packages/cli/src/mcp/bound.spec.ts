import fc from 'fast-check';
import { bounded, MOST_BYTES } from './bound';

test('any answer is bounded, and is either whole or says what it lacks', () => {
  const size = fc.nat({ max: 3000 });
  const property = fc.property(size, size, fc.nat({ max: 60_000 }), (tests, steps, letters) => {
    const first = { chain: Array(steps).fill('step'), text: 'é'.repeat(letters) };
    const answer = { passed: false, tests: [first, ...Array(tests).fill({ chain: [], text: 'short' })] };
    const result = bounded(answer);
    expect(Buffer.byteLength(JSON.stringify(result))).toBeLessThanOrEqual(MOST_BYTES);
    expect(result.passed).toBe(false);
    expect(result.tests.length).toBeGreaterThan(0);
    expect(result === answer || result.truncated.length > 0).toBe(true);
  });
  fc.assert(property, { seed: 19, numRuns: 40 });
});

import { acyclicAdditions } from './acyclic';

const edges = (...pairs: string[]) => pairs.map(([source, target]) => ({ source: source!, target: target! }));

test('an edge is added unless Nx has it, or it closes a cycle with old or added ones', () => {
  const existing = new Map(Object.entries({ a: ['b'], b: ['c'] }));
  expect(acyclicAdditions(existing, edges('ab', 'ca', 'ac', 'cd', 'da'))).toEqual(edges('ac', 'cd'));
});

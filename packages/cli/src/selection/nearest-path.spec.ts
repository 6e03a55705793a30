import { nearestPath } from './nearest-path';

const PATHS = [
  'a/ssr.test.ts',
  'packages/lint/src/sort-by-order.utils.test.ts',
  'packages/core/src/sort-by-order.utils.test.ts',
];

test.each([
  ['sort-by-order.test.ts', PATHS[1]],
  ['core/src/sort-by-order.test.ts', PATHS[2]],
  ['a/srr.test.ts', PATHS[0]],
])('%s is taken for %s', (typed, path) => expect(nearestPath(typed, PATHS)).toBe(path));

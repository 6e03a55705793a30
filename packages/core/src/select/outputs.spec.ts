import { regenerating } from './outputs';

const cause = { file: 'docs.ts', note: 'changed' };
const outputs = [{ cause, paths: ['lib'] }];

test("a generator may write any ignored file in its folder, but not a runner's snapshot", () => {
  expect(regenerating(outputs, 'lib/generated/client.js')).toBe(cause);
  expect(regenerating(outputs, 'lib/__snapshots__/a.test.ts.snap')).toBeUndefined();
  expect(regenerating(outputs, 'library/client.js')).toBeUndefined();
});

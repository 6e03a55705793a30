import { digestOfValue } from '@nx-impact/core/trace';
import { mustStart } from './must-start';

const idle = {
  project: 'lib',
  target: 'test',
  runner: 'any',
  enforcesCoverage: false,
  selected: [],
  skipped: ['a', 'b'],
};
const starts = (more: object, standing: object = {}) =>
  mustStart(
    { ...idle, ...more },
    {
      isAffected: true,
      isHome: true,
      records: { conditionsOf: () => ({ key: '', environment: { TZ: 'UTC' } }) },
      ...standing,
    },
  );
const heldIf = (variables: Record<string, string>, paths = {}) => {
  const digests = Object.entries(variables).map(([name, value]) => [
    name,
    digestOfValue('salt', name, value),
  ]);
  const proviso = { salt: 'salt', variables: Object.fromEntries(digests), paths };
  return { byRecord: ['a'], records: { held: { a: { proviso } }, milliseconds: {}, skippedWithout: ['b'] } };
};

test.each([{ enforcesCoverage: true }, { writesReports: true }])(
  'a target with %j starts if it is affected',
  (trait) =>
    expect([starts(trait), starts(trait, { isAffected: false }), starts({})]).toEqual([true, false, false]),
);

test('each shard reports on the files that it owns', () => {
  const inShard = (elsewhere: string[]) => starts({ writesReports: true, elsewhere }, { isHome: false });
  expect([inShard(['a']), inShard(['a', 'b'])]).toEqual([true, false]);
});

test('a task starts to check a record only where the result cannot be foreseen', () => {
  expect(starts(heldIf({ TZ: 'UTC', NODE_ENV: 'test' }))).toBe(false);
  expect(starts(heldIf({ TZ: 'Asia/Tokyo' }))).toBe(true);
  expect(starts(heldIf({}, { 'read dist/lib.js': 'print' }), { isAffected: false })).toBe(true);
});

import fc from 'fast-check';
import type { Selection, TargetSelection } from '@nx-impact/core/model/selection';
import { fingerprintOf, parseShard, partOf, shareOf } from './shard';

const selections = fc
  .tuple(fc.array(fc.tuple(fc.nat(9), fc.boolean()), { maxLength: 8 }), fc.nat(4))
  .map(([targets, wholes]): Selection => ({
    ...{ changedFiles: [], changedSymbols: [], tests: [], warnings: [] },
    wholeTargets: Array.from({ length: wholes }, (_, at) => ({
      project: `whole${at}`,
      target: 'e2e',
      reason: '',
    })),
    targets: targets.map(([files, enforcesCoverage], at) => ({
      ...{ project: `p${at}`, target: 'test', runner: 'any', enforcesCoverage, skipped: ['skipped'] },
      selected: Array.from({ length: files }, (_, file) => `p${at}/${file}`),
    })),
  }));
const isDivisible = ({ enforcesCoverage }: TargetSelection) => !enforcesCoverage;
const workOf = ({ targets, wholeTargets }: Selection) =>
  [...targets.flatMap(({ selected }) => selected), ...wholeTargets.map(({ project }) => project)].sort();

test('shards are even, run everything exactly once, and never split a target with thresholds', () => {
  const property = fc.property(selections, fc.integer({ min: 1, max: 6 }), (selection, count) => {
    const split = (whole: Selection) =>
      Array.from({ length: count }, (_, at) =>
        partOf(whole, shareOf(whole, { index: at + 1, count }, isDivisible)),
      );
    const shards = split(selection);
    expect(shards.flatMap(workOf).sort()).toEqual(workOf(selection));
    expect(split({ ...selection, targets: selection.targets.toReversed() }).map(workOf)).toEqual(
      shards.map(workOf),
    );

    const sizes = shards.map(
      ({ targets }) => targets.filter(isDivisible).flatMap(({ selected }) => selected).length,
    );
    expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThanOrEqual(1);
    for (const target of shards.flatMap(({ targets }) => targets)) {
      const whole = selection.targets.find(({ project }) => project === target.project)!;
      expect([...target.selected, ...target.skipped].sort()).toEqual([...whole.selected, 'skipped']);
      if (target.enforcesCoverage) expect([[], whole.selected]).toContainEqual(target.selected);
    }
  });
  fc.assert(property, { seed: 1 });
});

test('each file that a record may select has one shard, which is the home of its target', () => {
  const property = fc.property(selections, fc.integer({ min: 1, max: 6 }), (selection, count) => {
    const shares = Array.from({ length: count }, (_, at) =>
      shareOf(selection, { index: at + 1, count }, isDivisible),
    );
    for (const target of selection.targets) {
      const owners = shares.filter(({ isOwn }) => isOwn({ ...target, file: 'skipped' }));
      expect(owners).toHaveLength(1);
      expect(shares.filter(({ isHome }) => isHome(target))).toEqual(owners);
    }
  });
  fc.assert(property, { seed: 1 });
});

test('timings balance the shards by time, and a file without one counts as typical', () => {
  const target = { project: 'p', target: 'test', selected: [...'abcde'], skipped: [] };
  const selection = { tests: [], wholeTargets: [], targets: [target] };
  const timings = new Map(Object.entries({ a: 4000, b: 1000, c: 1000, d: 1000 }));
  const part = (index) =>
    workOf(partOf(selection, shareOf(selection, { index, count: 2 }, isDivisible, timings)));
  expect([part(1), part(2)]).toEqual([['a'], [...'bcde']]);
});

test.each(['0/2', '3/2', '1', '1/0', 'a/b', ''])('"%s" is not a shard', (text) => {
  expect(() => parseShard(text)).toThrow('write i/n');
});

test('selections have one fingerprint only if they hold the same work', () => {
  const sameWork = (a: Selection, b: Selection) => workOf(a).join() === workOf(b).join();
  const property = fc.property(selections, selections, (a, b) => {
    expect(fingerprintOf({ ...a, targets: a.targets.toReversed() })).toBe(fingerprintOf(a));
    expect(fingerprintOf(a) === fingerprintOf(b)).toBe(sameWork(a, b));
  });
  fc.assert(property, { seed: 1 });
});

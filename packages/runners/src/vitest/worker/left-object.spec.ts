import { LeftObject } from './left-object';

test.each([
  ['a promise', { ready: Promise.resolve() }],
  ['a proxy', new Proxy({}, {})],
  ['a bound function', (() => {}).bind(null)],
  ['a WeakMap', [new WeakMap()]],
  ['binary data', { heap: new Uint8Array(1e6) }],
  ['many values', Array.from({ length: 20_000 }, (_, index) => index)],
])('%s may hide a change', (_, value) => expect(new LeftObject(value).mayBeAltered()).toBe(true));

test.each([
  ['deep down', (value) => (value.a.b.c.d.e = 2)],
  ['that is not enumerable', (value) => Object.defineProperty(value, 'kept', { value: 1 })],
  ['in a map', (value) => value.map.set('a', 2)],
  ['in a set', (value) => value.set.add(1)],
])('a change %s is seen', (_, change) => {
  const value = { a: { b: { c: { d: { e: 1 } } } }, map: new Map([['a', 1]]), set: new Set(), async f() {} };
  const left = new LeftObject(value);
  expect(left.mayBeAltered()).toBe(false);
  change(value);
  expect(left.mayBeAltered()).toBe(true);
});

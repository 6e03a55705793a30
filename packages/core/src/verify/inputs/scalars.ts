import fc, { type Arbitrary } from 'fast-check';
import { attempt } from '../../model/attempt';
import type { Literals } from '../model';
import { numberValue, type Atom, type Value } from '../value';
import type { Scalar } from './shape';

const ODD_NUMBERS = [NaN, Infinity, -Infinity, -0];
const COMMON_STRINGS = [
  ...['', 'a', 'b', 'A', ' ', ' a ', 'a b', 'Hello World', 'fooBar', 'foo-bar_baz', '0', '1', '-1.5', '42'],
  ...['a/b', 'src/a.ts', 'a,b', 'a\nb', 'é', '😀'],
];
const DATES = ['1970-01-01T00:00:00.000Z', '2024-02-29T12:30:45.500Z', '2025-12-31T23:59:59.999Z'];
const LONGEST_STRING = 2000;

/** The sizes at which a comparison with one of these numbers flips. */
export function lengthsNear(numbers: readonly number[], longest: number): number[] {
  const whole = numbers.filter(Number.isInteger).flatMap((number) => [number - 1, number, number + 1]);
  return [...new Set(whole.filter((length) => length >= 0 && length <= longest))];
}

/** Half of the values are the literals of both versions and their neighbours, since code branches on those. */
export function scalarArbitraries(literals: Literals): Record<Scalar, Arbitrary<Value>> {
  const atom = (kind: Atom['kind']) => (text: unknown) => ({ kind, text: String(text) });
  const numbers = numbersNear(literals.numbers);
  const integers = numbers.filter(Number.isFinite).map((number) => Math.trunc(number) + 0);
  const strings = stringsNear(literals);
  const dates = fc.date({ min: new Date(0), max: new Date(2e12), noInvalidDate: true });
  const moments = fc.oneof(
    fc.constantFrom(...DATES),
    dates.map((date) => date.toISOString()),
  );
  return {
    string: strings,
    number: numbers.map(numberValue),
    integer: integers.filter(Number.isSafeInteger),
    float: numbers.map((number) => atom('float')(Object.is(number, -0) ? '-0' : number)),
    decimal: numbers.filter(Number.isFinite).map(atom('decimal')),
    bigint: integers.map(BigInt).map(atom('bigint')),
    date: moments.map(atom('date')),
    day: moments.map((moment) => atom('date')(moment.split('T')[0])),
    regexp: fc.constantFrom('/a/', '/^.$/', '/\\d+/g').map(atom('regexp')),
    url: fc.constantFrom('https://example.com/', 'https://example.com/a/b?c=1#d').map(atom('url')),
    bytes: strings.map((text) => atom('bytes')(Buffer.from(text).toString('hex'))),
  };
}

function numbersNear(numbers: readonly number[]): Arbitrary<number> {
  const exact = [0, 1, ...numbers];
  const near = exact.flatMap((number) => [number - 1, number + 1, number + 0.5, number - 0.01, 0 - number]);
  return fc.oneof(
    { weight: 6, arbitrary: fc.constantFrom(...exact) },
    { weight: 5, arbitrary: fc.constantFrom(...near) },
    { weight: 5, arbitrary: fc.integer({ min: -3, max: 12 }) },
    { weight: 2, arbitrary: fc.integer({ min: -10_000, max: 100_000 }) },
    { weight: 2, arbitrary: fc.integer({ min: -2000, max: 2000 }).map((thousandths) => thousandths / 1000) },
    { weight: 1, arbitrary: fc.constantFrom(...ODD_NUMBERS) },
  );
}

function stringsNear({ strings, numbers, patterns }: Literals): Arbitrary<string> {
  const common = fc.constantFrom(...COMMON_STRINGS);
  const exact = fc.constantFrom('', ...strings);
  const matching = patterns.flatMap((source) => attempt(() => matchesOf(source)) ?? []);
  const piece = fc.oneof(exact, common, ...matching);
  const near = exact.chain((text) => fc.constantFrom(text.slice(0, -1), text.slice(1), text.toUpperCase()));
  const sized = fc
    .constantFrom(3, ...lengthsNear(numbers, LONGEST_STRING))
    .map((length) => 'x'.repeat(length));
  return fc.oneof(
    { weight: 6, arbitrary: fc.oneof(exact, ...matching) },
    { weight: 4, arbitrary: common },
    { weight: 5, arbitrary: fc.array(piece, { minLength: 2, maxLength: 4 }).map((parts) => parts.join('')) },
    { weight: 1, arbitrary: near },
    { weight: 2, arbitrary: sized },
    { weight: 1, arbitrary: fc.constantFrom(1, ...numbers).map(String) },
    { weight: 2, arbitrary: fc.string() },
  );
}

/** Throws for syntax that fast-check does not support, such as a lookahead. */
function matchesOf(source: string): Arbitrary<string> {
  // An anchor amid the pattern could make it unsatisfiable, and fast-check would then search for ever.
  const unanchored = source.replace(/(?<![\\[])\^|(?<!\\)\$/g, '');
  if (/\[\^(\\s\\S|\\S\\s)\]|\[\]|\{\d{4,}/.test(unanchored)) throw new Error('It has no short match.');
  return fc.stringMatching(new RegExp(`^(?:${unanchored})$`), { size: 'xsmall' });
}

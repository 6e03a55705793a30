import fc, { type Arbitrary } from 'fast-check';
import { memoise } from '../../model/memoise';
import type { Literals } from '../model';
import { opaque, type Value } from '../value';
import { lengthsNear, scalarArbitraries } from './scalars';
import { BOOLEAN, literal, record, union, type FieldsShape, type Shape, type TupleShape } from './shape';

const LONGEST_LIST = 101;
/** Below this depth lists stay short, so that an input stays small. */
const SHALLOW = 3;
/** So do lists of items with more parts than this. Their sizes would multiply, and most time go into copying them. */
const MANY_PARTS = 12;
const STRING: Shape = { is: 'string' };
const NUMBER: Shape = { is: 'number' };
const ANYTHING = union([
  ...[STRING, NUMBER, BOOLEAN, literal(null)],
  { is: 'list', kind: 'array', item: union([STRING, NUMBER]) },
  { ...record({}), rest: union([STRING, NUMBER]) },
]);

/** Stands for a value of which not even the kind is known. An input that holds it is of no use. */
export const UNKNOWABLE = opaque('a value without a type');

/** Roughly how many scalars a value of the shape holds. */
function partsOf(shape: Shape): number {
  const sum = (shapes: readonly Shape[]) => shapes.reduce((total, each) => total + partsOf(each), 0);
  switch (shape.is) {
    case 'union':
      return Math.max(1, ...shape.options.map(partsOf));
    case 'list':
      return 2 * partsOf(shape.item);
    case 'tuple':
      return sum(shape.items);
    case 'fields':
      return sum(Object.values(shape.fields));
    default:
      return 1;
  }
}

/** Makes values of shapes. The same literals give the same values in the same order. */
export class Inventor {
  private readonly scalars: ReturnType<typeof scalarArbitraries>;
  private readonly lengths: readonly number[];
  private readonly keys: Arbitrary<string>;
  private readonly arbitraryOf = memoise((shape: Shape) => this.build(shape, 0));
  private seed = 0;

  /** With `names`, every string and every key is one of those. */
  constructor(literals: Literals, names?: readonly string[]) {
    const name = names && fc.constantFrom(...names);
    this.scalars = { ...scalarArbitraries(literals), ...(name && { string: name }) };
    this.lengths = lengthsNear(literals.numbers, LONGEST_LIST);
    const words = literals.strings.filter((text) => /^[\w-]{1,30}$/.test(text) && !(text in {}));
    this.keys = name ?? fc.constantFrom('a', 'b', 'c', ...words);
  }

  sample(shape: Shape, count: number): Value[] {
    return fc.sample(this.arbitraryOf(shape), { numRuns: count, seed: ++this.seed, unbiased: true });
  }

  /** A whole number from 0 to `count - 1`. */
  below(count: number): number {
    const [number = 0] = fc.sample(fc.nat(count - 1), { numRuns: 1, seed: ++this.seed, unbiased: true });
    return number;
  }

  private build(shape: Shape, depth: number): Arbitrary<Value> {
    switch (shape.is) {
      case 'literal':
        return fc.constant(shape.value);
      case 'opaque':
        return fc.constant(opaque('…'));
      case 'unknown':
        return this.build(ANYTHING, depth);
      case 'untyped':
        return shape.guess ? this.build(shape.guess, depth) : fc.constant(UNKNOWABLE);
      case 'union': {
        const known = shape.options.filter(({ is }) => is !== 'opaque');
        if (known.length === 0) return fc.constant(opaque('…'));
        // A literal such as `undefined` has one value, and needs fewer draws than a type with many.
        const weighted = known.map((option) => ({
          weight: option.is === 'literal' ? 1 : 3,
          arbitrary: this.build(option, depth),
        }));
        return fc.oneof(...weighted);
      }
      case 'list':
        return this.list(shape.item, depth).map((items) => ({ kind: shape.kind, items }));
      case 'tuple':
        return this.tuple(shape, depth);
      case 'fields':
        return this.fields(shape, depth);
      default:
        return this.scalars[shape.is];
    }
  }

  private list(shape: Shape, depth: number): Arbitrary<Value[]> {
    const item = this.build(shape, depth + 1);
    const short = fc.array(item, { maxLength: depth < SHALLOW ? 4 : 2 });
    const lengths = this.lengths.filter((length) => depth === 0 || length < 12);
    const ofLength = (length: number) => fc.array(item, { minLength: length, maxLength: length });
    if (partsOf(shape) > MANY_PARTS) {
      const copies = fc
        .tuple(item, fc.constantFrom(2, ...lengths))
        .map(([value, length]) => Array.from({ length }, () => value));
      return fc.oneof(
        { weight: 3, arbitrary: ofLength(0) },
        { weight: 12, arbitrary: ofLength(1) },
        { weight: 3, arbitrary: ofLength(2) },
        { weight: 1, arbitrary: ofLength(3) },
        { weight: 1, arbitrary: copies },
      );
    }
    if (depth >= SHALLOW) return short;
    const sized = fc.constantFrom(7, ...lengths).chain(ofLength);
    const repeating = short.map((items) => [...items, ...items.slice(0, 1)]);
    return fc.oneof(
      { weight: 6, arbitrary: short },
      { weight: 1, arbitrary: sized },
      { weight: 1, arbitrary: repeating },
    );
  }

  private tuple({ kind, items, required, rest }: TupleShape, depth: number): Arbitrary<Value> {
    const all = fc.tuple(...items.map((item) => this.build(item, depth)));
    const length = fc.oneof(fc.constant(items.length), fc.integer({ min: required, max: items.length }));
    const further = rest ? this.list(rest, depth) : fc.constant([]);
    return fc.tuple(all, length, further).map(([values, count, more]) => ({
      kind,
      items: count === items.length ? [...values, ...more] : values.slice(0, count),
    }));
  }

  private fields({ kind, name, fields, optional, rest }: FieldsShape, depth: number): Arbitrary<Value> {
    type Entries = Arbitrary<readonly (readonly [string, Value])[]>;
    const named = Object.entries(fields).map(([key, field]): Entries => {
      const present: Entries = this.build(field, depth).map((value) => [[key, value]]);
      if (!optional.includes(key)) return present;
      return field.is === 'opaque' || field.is === 'untyped'
        ? fc.constant([])
        : fc.oneof(fc.constant([]), present, present);
    });
    const further: Entries = rest
      ? fc.array(fc.tuple(this.keys, this.build(rest, depth + 1)), { maxLength: 3 })
      : fc.constant([]);
    return fc.tuple(further, ...named).map(([more, ...entries]) => {
      const unnamed = more.filter(([key]) => !Object.hasOwn(fields, key));
      return { kind, name, fields: Object.fromEntries([...unnamed, ...entries.flat()]) };
    });
  }
}

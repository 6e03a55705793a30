import { hasFields, isAtom, isList, type Value } from '../value';

/** Orders inputs for a reader: fewer parts, then shorter texts and smaller numbers. NaN and its kin come last. */
export function sizeOf(value: Value): number {
  if (typeof value === 'string') return 1 + value.length;
  if (typeof value === 'number') return sizeOfNumber(value);
  if (isList(value)) return value.items.reduce<number>((sum, item) => sum + sizeOf(item), 2);
  if (hasFields(value))
    return Object.values(value.fields).reduce<number>((sum, field) => sum + sizeOf(field), 2);
  if (!isAtom(value)) return value ? 1.1 : 1;
  const isNumeric = value.kind === 'number' || value.kind === 'float';
  return isNumeric ? sizeOfNumber(Number(value.text)) : 1 + value.text.length / 10;
}

function sizeOfNumber(number: number): number {
  if (!Number.isFinite(number) || Object.is(number, -0)) return 1000;
  const oddness = (number < 0 ? 0.5 : 0) + (Number.isInteger(number) ? 0 : String(number).length);
  return 1 + Math.log2(1 + Math.abs(number)) + oddness;
}

/** The values that are one step simpler, the boldest steps first. Some may not fit the type. */
export function* simplerThan(value: Value): Generator<Value> {
  if (value === true) yield false;
  else if (typeof value === 'number') yield* simplerNumbers(value);
  else if (typeof value === 'string') {
    for (const letters of shorterThan([...value])) yield letters.join('');
  } else if (isList(value)) {
    for (const items of shorterThan(value.items)) yield { ...value, items };
    for (const [index, item] of value.items.entries())
      for (const simpler of simplerThan(item)) yield { ...value, items: value.items.with(index, simpler) };
  } else if (hasFields(value) && value.kind !== 'instance') {
    const entries = Object.entries(value.fields);
    for (const kept of shorterThan(entries)) yield { ...value, fields: Object.fromEntries(kept) };
    for (const [name, field] of entries)
      for (const simpler of simplerThan(field))
        yield { ...value, fields: { ...value.fields, [name]: simpler } };
  } else if (isAtom(value) && (value.kind === 'number' || value.kind === 'float')) {
    for (const number of simplerNumbers(Number(value.text)))
      yield value.kind === 'float' ? { kind: 'float', text: String(number) } : number;
  }
}

function simplerNumbers(number: number): number[] {
  const whole = Math.trunc(number);
  const towardsZero = [2, 4, 8, 16, 64, 256].map((part) => whole - Math.trunc(whole / part));
  const rounded = [whole, Math.abs(number), Number(number.toFixed(1)), number - whole];
  const all = [0, 1, -1, 0.5, ...towardsZero, whole - Math.sign(whole), ...rounded];
  return [...new Set(all)].filter((other) => sizeOfNumber(other) < sizeOfNumber(number));
}

function* shorterThan<Item>(items: readonly Item[]): Generator<Item[]> {
  for (let length = items.length; length >= 1; length = Math.floor(length / 2)) {
    // Only the ends of a long list are tried at each length, which is enough to halve it.
    const starts = Array.from({ length: Math.ceil(items.length / length) }, (_, index) => index * length);
    for (const start of starts.length > 16 ? [0, items.length - length] : starts)
      yield items.toSpliced(start, length);
  }
}

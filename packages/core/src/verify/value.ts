/** An argument or a result as plain JSON, which the harness of every language can build and write down. */
export type Value = null | boolean | number | string | Atom | List | Fields;

/**
 * `number` is one that JSON cannot hold, such as NaN. `opaque` stands for what cannot be copied or looked into. As an
 * input it becomes an object that makes the run worthless as soon as it is touched.
 */
export interface Atom {
  readonly kind:
    | 'undefined'
    | 'number'
    | 'bigint'
    | 'float'
    | 'decimal'
    | 'date'
    | 'regexp'
    | 'url'
    | 'bytes'
    | 'enum'
    | 'opaque';
  readonly text: string;
}

/** The items of a `map` are pairs, and so are those of a `dict`, whose order does not count. */
export interface List {
  readonly kind: 'array' | 'tuple' | 'set' | 'map' | 'dict' | 'promise' | 'iterator';
  readonly items: readonly Value[];
}

/**
 * An `instance` is a copy of an object's fields. `new` is a recipe: the `args` and `keywords` of a constructor, and
 * then `calls` of methods. A `stub` is a pure function that picks one of its `results` by its first `arity` arguments.
 */
export interface Fields {
  readonly kind: 'object' | 'instance' | 'error' | 'new' | 'stub';
  /** The name of the class. */
  readonly name?: string | undefined;
  readonly fields: Readonly<Record<string, Value>>;
}

/**
 * What one call gets: an object with the fields `args`, and perhaps `keywords` and `receiver`. Its `sequel` is a call of
 * what the function returns: the name of a member, or none for the result itself, and an input.
 */
export type Input = Value;

export const UNDEFINED: Atom = { kind: 'undefined', text: 'undefined' };
export const opaque = (text: string): Atom => ({ kind: 'opaque', text });

export function isAtom(value: Value | undefined): value is Atom {
  return typeof value === 'object' && value !== null && 'text' in value;
}

export function isList(value: Value | undefined): value is List {
  return typeof value === 'object' && value !== null && 'items' in value;
}

export function hasFields(value: Value | undefined): value is Fields {
  return typeof value === 'object' && value !== null && 'fields' in value;
}

export function numberValue(number: number): Value {
  if (Object.is(number, -0)) return { kind: 'number', text: '-0' };
  return Number.isFinite(number) ? number : { kind: 'number', text: String(number) };
}

export function itemsOf(value: Value | undefined): readonly Value[] {
  return isList(value) ? value.items : [];
}

export function fieldOf(value: Value | undefined, name: string): Value | undefined {
  return hasFields(value) && Object.hasOwn(value.fields, name) ? value.fields[name] : undefined;
}

/** Rewrites a value and all its parts, the innermost first. */
export function mapValue(value: Value, rewrite: (part: Value) => Value): Value {
  if (isList(value)) return rewrite({ ...value, items: value.items.map((item) => mapValue(item, rewrite)) });
  if (!hasFields(value)) return rewrite(value);
  const entries = Object.entries(value.fields).map(([name, field]) => [name, mapValue(field, rewrite)]);
  return rewrite({ ...value, fields: Object.fromEntries(entries) });
}

export function holdsKind(value: Value, kinds: readonly string[]): boolean {
  if (typeof value !== 'object' || value === null) return false;
  const parts = hasFields(value) ? Object.values(value.fields) : itemsOf(value);
  return kinds.includes(value.kind) || parts.some((part) => holdsKind(part, kinds));
}

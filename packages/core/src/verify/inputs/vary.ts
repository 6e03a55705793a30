import { hasFields, isAtom, isList, type Fields, type List, type Value } from '../value';
import type { Inventor } from './invent';
import { BOOLEAN, fits, shapeOfField, type Shape } from './shape';

const UNTYPED: Shape = { is: 'untyped' };
const SCALARS = {
  string: { is: 'string' },
  number: { is: 'number' },
  integer: { is: 'integer' },
  float: { is: 'float' },
} satisfies Record<string, Shape>;
/** At each level, one variation in so many replaces the whole part. */
const REPLACES = 5;

/** The value with one part of it replaced. An untyped part keeps the kind that it has. */
export function vary(value: Value, shape: Shape, inventor: Inventor): Value {
  if (shape.is === 'opaque' || (hasFields(value) && value.kind === 'instance')) return value;
  const isUntyped = shape.is === 'untyped' || shape.is === 'unknown';
  const own = shape.is === 'union' ? shape.options.find((option) => fits(value, option, true)) : shape;
  const descends = own && (isUntyped || inventor.below(REPLACES) > 0);
  if (descends && isList(value) && value.items.length > 0) return varyList(value, own, inventor);
  if (descends && hasFields(value) && Object.keys(value.fields).length > 0)
    return varyField(value, own, inventor);
  const replacement = isUntyped ? shapeLike(value) : shape;
  const [invented = value] = replacement ? inventor.sample(replacement, 1) : [];
  return invented;
}

function shapeLike(value: Value): Shape | undefined {
  if (typeof value === 'string') return SCALARS.string;
  if (typeof value === 'boolean') return BOOLEAN;
  // Without a type, a whole number may be a count or an index.
  if (typeof value === 'number') return Number.isInteger(value) ? SCALARS.integer : SCALARS.number;
  return isAtom(value) && value.kind === 'float' ? SCALARS.float : undefined;
}

function varyList(list: List, shape: Shape, inventor: Inventor): Value {
  const index = inventor.below(list.items.length);
  const item = list.items[index] ?? null;
  if (shape.is === 'list' && inventor.below(4) === 0) {
    const edits = [list.items.toSpliced(index, 1), [...list.items, item], list.items.toReversed()];
    return { ...list, items: edits[inventor.below(edits.length)] ?? [] };
  }
  const declared = shape.is === 'tuple' ? (shape.items[index] ?? shape.rest) : undefined;
  const own = shape.is === 'list' ? shape.item : (declared ?? UNTYPED);
  return { ...list, items: list.items.with(index, vary(item, own, inventor)) };
}

function varyField(object: Fields, shape: Shape, inventor: Inventor): Value {
  const declared = shape.is === 'fields' && shape.kind === object.kind ? shape : undefined;
  const names = [...new Set([...Object.keys(object.fields), ...Object.keys(declared?.fields ?? {})])];
  const name = names[inventor.below(names.length)] ?? '';
  const own = (declared && shapeOfField(declared, name)) ?? UNTYPED;
  const { [name]: field, ...others } = object.fields;
  if (declared?.optional.includes(name) && inventor.below(REPLACES) === 0)
    return { ...object, fields: others };
  const [varied = null] = field === undefined ? inventor.sample(own, 1) : [vary(field, own, inventor)];
  return { ...object, fields: { ...object.fields, [name]: varied } };
}

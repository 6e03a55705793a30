import { hasFields, isAtom, isList, type Fields, type List, type Value } from '../value';

/** The values that a type allows, in terms that all languages share. */
export type Shape =
  | { readonly is: Scalar }
  /** Any value at all is allowed. */
  | { readonly is: 'unknown' }
  /** The type is known, and none of its values can be invented. */
  | { readonly is: 'opaque' }
  /** No type is declared. */
  | { readonly is: 'untyped'; readonly guess?: Shape | null | undefined }
  | { readonly is: 'literal'; readonly value: Value }
  | { readonly is: 'union'; readonly options: readonly Shape[] }
  | { readonly is: 'list'; readonly kind: List['kind']; readonly item: Shape }
  | TupleShape
  | FieldsShape;

export type Scalar =
  | 'string'
  | 'number'
  | 'integer'
  | 'float'
  | 'decimal'
  | 'bigint'
  | 'date'
  | 'day'
  | 'regexp'
  | 'url'
  | 'bytes';

export interface TupleShape {
  readonly is: 'tuple';
  readonly kind: List['kind'];
  readonly items: readonly Shape[];
  /** How many of the items have to be there. */
  readonly required: number;
  readonly rest?: Shape | undefined;
}

export interface FieldsShape {
  readonly is: 'fields';
  readonly kind: Fields['kind'];
  readonly name?: string | undefined;
  readonly fields: Readonly<Record<string, Shape>>;
  readonly optional: readonly string[];
  /** The shape of any further field. */
  readonly rest?: Shape | undefined;
}

export const literal = (value: Value): Shape => ({ is: 'literal', value });
export const union = (options: readonly Shape[]): Shape => ({ is: 'union', options });
export const BOOLEAN: Shape = union([literal(false), literal(true)]);

export function tuple(items: readonly Shape[], kind: List['kind'] = 'array'): TupleShape {
  return { is: 'tuple', kind, items, required: items.length };
}

export function record(fields: FieldsShape['fields'], kind: Fields['kind'] = 'object'): FieldsShape {
  return { is: 'fields', kind, fields, optional: [] };
}

export function shapeOfField({ fields, rest }: FieldsShape, name: string): Shape | undefined {
  return Object.hasOwn(fields, name) ? fields[name] : rest;
}

/** A `partial` value may lack fields and have opaque parts, as the objects that tests cast often do. */
export function fits(value: Value, shape: Shape, partial = false): boolean {
  if (partial && isAtom(value) && value.kind === 'opaque') return true;
  switch (shape.is) {
    case 'unknown':
    case 'opaque':
    case 'untyped':
      return true;
    case 'literal':
      return JSON.stringify(value) === JSON.stringify(shape.value);
    case 'union':
      return shape.options.some((option) => fits(value, option, partial));
    case 'list':
      return (
        isList(value) &&
        value.kind === shape.kind &&
        value.items.every((item) => fits(item, shape.item, partial))
      );
    case 'tuple':
      return isList(value) && value.kind === shape.kind && itemsFit(value, shape, partial);
    case 'fields':
      return hasFields(value) && fieldsFit(value, shape, partial);
    case 'string':
      return typeof value === 'string';
    case 'number':
      return typeof value === 'number' || (isAtom(value) && value.kind === 'number');
    case 'integer':
      return Number.isInteger(value) || (isAtom(value) && value.kind === 'bigint');
    case 'float':
      return typeof value === 'number' || (isAtom(value) && value.kind === 'float');
    case 'day':
      return isAtom(value) && value.kind === 'date';
    default:
      return isAtom(value) && value.kind === shape.is;
  }
}

function itemsFit({ items }: List, shape: TupleShape, partial: boolean): boolean {
  const itemFits = (item: Value, index: number) => {
    const own = shape.items[index] ?? shape.rest;
    // A callback gets more arguments than it declares.
    return own ? fits(item, own, partial) : partial;
  };
  return items.length >= shape.required && items.every(itemFits);
}

function fieldsFit(value: Fields, shape: FieldsShape, partial: boolean): boolean {
  if (value.kind === 'instance') return partial;
  if (value.kind !== shape.kind || value.name !== shape.name) return partial && shape.kind === 'new';
  const isThere = (name: string) => Object.hasOwn(value.fields, name) || shape.optional.includes(name);
  const mayLackFields = partial && shape.kind === 'object' && !Object.hasOwn(shape.fields, 'args');
  return (
    (mayLackFields || Object.keys(shape.fields).every(isThere)) &&
    Object.entries(value.fields).every(([name, field]) => {
      const own = shapeOfField(shape, name);
      return !own || fits(field, own, partial);
    })
  );
}

/** Rewrites a shape and all its parts, the innermost first. */
export function mapShape(shape: Shape, rewrite: (part: Shape) => Shape): Shape {
  const inner = (part: Shape) => mapShape(part, rewrite);
  switch (shape.is) {
    case 'union':
      return rewrite({ ...shape, options: shape.options.map(inner) });
    case 'list':
      return rewrite({ ...shape, item: inner(shape.item) });
    case 'tuple':
      return rewrite({ ...shape, items: shape.items.map(inner), rest: shape.rest && inner(shape.rest) });
    case 'fields': {
      const fields = Object.entries(shape.fields).map(([name, field]) => [name, inner(field)]);
      return rewrite({ ...shape, fields: Object.fromEntries(fields), rest: shape.rest && inner(shape.rest) });
    }
    default:
      return rewrite(shape);
  }
}

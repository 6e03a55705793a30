import { fieldOf, hasFields, holdsKind, itemsOf, UNDEFINED, type Input, type Value } from '../value';
import { literal, mapShape, union, type FieldsShape, type Shape, type TupleShape } from './shape';

/** A domain with more values than this is sampled. */
const MAX_DOMAIN = 4096;

/** Every value of a shape, or undefined if there are too many. */
export function allValuesOf(shape: Shape): Value[] | undefined {
  switch (shape.is) {
    case 'literal':
      return [shape.value];
    case 'union':
      return joined(shape.options.map(allValuesOf));
    case 'tuple':
      return shape.rest ? undefined : allTuples(shape);
    case 'fields':
      return shape.rest || shape.kind !== 'object' ? undefined : allObjects(shape);
    default:
      return undefined;
  }
}

/** The shape of an input in which any argument, and any part of one, may also be `null` or `undefined`. */
export function withNulls(input: Shape): Shape {
  if (input.is === 'union') return union(input.options.map(withNulls));
  if (input.is !== 'fields') return input;
  const nullable = (shape: Shape) => union([shape, literal(null), literal(UNDEFINED)]);
  const withNullParts = (part: Shape): Shape => {
    if (part.is === 'tuple') return { ...part, items: part.items.map(nullable) };
    return part.is === 'fields' ? mapFields(part, nullable) : part;
  };
  return mapFields(input, (field) => mapShape(field, withNullParts));
}

function mapFields(shape: FieldsShape, rewrite: (field: Shape) => Shape): Shape {
  const fields = Object.entries(shape.fields).map(([name, field]) => [name, rewrite(field)]);
  return { ...shape, fields: Object.fromEntries(fields) };
}

/** The type of an object allows further fields, so its listed values are all only for code that cannot see those. A promise may reject. */
export function standsForAll(input: Input, readsOnlyFields: boolean): boolean {
  const partsOf = (argument: Value) =>
    readsOnlyFields && hasFields(argument) ? Object.values(argument.fields) : [argument];
  const keywords = fieldOf(input, 'keywords');
  const all = [
    ...itemsOf(fieldOf(input, 'args')),
    ...Object.values(hasFields(keywords) ? keywords.fields : {}),
  ];
  return !all.flatMap(partsOf).some((part) => holdsKind(part, ['object', 'array', 'promise']));
}

function allTuples({ kind, items, required }: TupleShape): Value[] | undefined {
  const columns = items.map(allValuesOf);
  const lengths = Array.from({ length: items.length - required + 1 }, (_, extra) => required + extra);
  const rows = joined(lengths.map((length) => product(columns.slice(0, length))));
  return rows?.map((row) => ({ kind, items: row }));
}

function allObjects({ fields, optional }: FieldsShape): Value[] | undefined {
  const columns = Object.entries(fields).map(([name, field]) => {
    const present = allValuesOf(field)?.map((value) => [[name, value] as const]);
    return present && optional.includes(name) ? [[], ...present] : present;
  });
  return product(columns)?.map((row) => ({ kind: 'object', fields: Object.fromEntries(row.flat()) }));
}

function joined<Item>(lists: readonly (Item[] | undefined)[]): Item[] | undefined {
  if (!lists.every((list) => list !== undefined)) return undefined;
  const all = lists.flat();
  return all.length <= MAX_DOMAIN ? all : undefined;
}

function product<Item>(columns: readonly (Item[] | undefined)[]): Item[][] | undefined {
  let rows: Item[][] = [[]];
  for (const column of columns) {
    if (!column || rows.length * column.length > MAX_DOMAIN) return undefined;
    rows = rows.flatMap((row) => column.map((item) => [...row, item]));
  }
  return rows;
}

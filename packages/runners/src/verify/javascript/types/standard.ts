import { literal, record, tuple, UNDEFINED, union, type Shape } from '@nx-impact/core/verify';
import type TypeScript from 'typescript';

type Type = TypeScript.Type;

/** The shape of a type that has no parts. */
export function scalarShapeOf(
  { TypeFlags }: typeof TypeScript,
  checker: TypeScript.TypeChecker,
  type: Type,
): Shape | undefined {
  const { flags } = type;
  if (type.isStringLiteral() || type.isNumberLiteral()) return literal(type.value);
  if (flags & TypeFlags.BooleanLiteral) return literal(checker.typeToString(type) === 'true');
  if (flags & TypeFlags.BigIntLiteral)
    return literal({ kind: 'bigint', text: checker.typeToString(type).slice(0, -1) });
  if (flags & TypeFlags.String) return { is: 'string' };
  if (flags & TypeFlags.Number) return { is: 'number' };
  if (flags & TypeFlags.BigInt) return { is: 'bigint' };
  if (flags & TypeFlags.Null) return literal(null);
  if (flags & (TypeFlags.Undefined | TypeFlags.Void)) return literal(UNDEFINED);
  if (flags & TypeFlags.Unknown) return { is: 'unknown' };
  if (flags & TypeFlags.NonPrimitive)
    return { ...record({}), rest: union([{ is: 'string' }, { is: 'number' }]) };
  const isPatterned =
    flags & (TypeFlags.TemplateLiteral | TypeFlags.StringMapping | TypeFlags.ESSymbolLike | TypeFlags.Never);
  return isPatterned || (flags & TypeFlags.Enum && !type.isUnion()) ? { is: 'untyped' } : undefined;
}

/** The shape of an array, a tuple or a class of the standard library. `of` describes a part. */
export function standardShapeOf(
  checker: TypeScript.TypeChecker,
  type: Type,
  of: (part: Type) => Shape,
): Shape | undefined {
  const parts = () => checker.getTypeArguments(type as TypeScript.TypeReference).map(of);
  if (checker.isTupleType(type)) {
    const { fixedLength, minLength, elementFlags } = (type as TypeScript.TupleTypeReference).target;
    const items = parts();
    if (elementFlags.length > fixedLength + 1) return { is: 'opaque' };
    return {
      ...tuple(items.slice(0, fixedLength)),
      required: minLength,
      rest: elementFlags.length > fixedLength ? items[fixedLength] : undefined,
    };
  }
  const isStandard = type.symbol?.declarations?.some((each) =>
    /[\\/]lib\.[\w.]+\.d\.ts$/.test(each.getSourceFile().fileName),
  );
  const name = isStandard ? type.symbol.name.replace(/^Readonly/, '') : '';
  const first = (): Shape => parts()[0] ?? { is: 'opaque' };
  switch (name) {
    case 'Array':
    case 'Iterable':
    case 'ArrayLike':
      return { is: 'list', kind: 'array', item: first() };
    case 'Set':
      return { is: 'list', kind: 'set', item: first() };
    case 'Map':
      return { is: 'list', kind: 'map', item: tuple(parts().slice(0, 2)) };
    case 'Promise':
    case 'PromiseLike':
      return tuple([first()], 'promise');
    case 'Date':
      return { is: 'date' };
    case 'RegExp':
      return { is: 'regexp' };
    case 'URL':
      return { is: 'url' };
    case 'Uint8Array':
      return { is: 'bytes' };
    case 'Error':
      return { ...record({ message: { is: 'string' } }, 'error'), name };
    default:
      return undefined;
  }
}

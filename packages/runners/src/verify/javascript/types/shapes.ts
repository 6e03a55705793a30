import { relative, sep } from 'node:path';
import {
  literal,
  record,
  tuple,
  UNDEFINED,
  union,
  type Shape,
  type TupleShape,
} from '@nx-impact/core/verify';
import type TypeScript from 'typescript';
import { scalarShapeOf, standardShapeOf } from './standard';

type Type = TypeScript.Type;

const MAX_PARTS = 4000;
const MAX_FIELDS = 80;
const OPAQUE: Shape = { is: 'opaque' };

export class TooLarge extends Error {}

/** Turns TypeScript's types into shapes. What it cannot describe exactly is opaque, so no invented value breaks a type. */
export class Shapes {
  readonly classes: Record<string, string> = {};
  isLoose = false;
  private parts = 0;
  private readonly enclosing: Type[] = [];

  constructor(
    private readonly ts: typeof TypeScript,
    private readonly checker: TypeScript.TypeChecker,
    private readonly root: string,
    private readonly maxDepth: number,
  ) {}

  of(type: Type, depth: number): Shape {
    const { ts, checker } = this;
    if (++this.parts > MAX_PARTS) throw new TooLarge();
    if (type.flags & ts.TypeFlags.Any) {
      // A type that does not resolve is `any` too, under another name.
      if (Reflect.get(type, 'intrinsicName') !== 'any') return { is: 'untyped' };
      this.isLoose = true;
      return { is: 'unknown' };
    }
    const scalar = scalarShapeOf(ts, checker, type);
    if (scalar) return scalar;
    if (type.isUnion()) return union(type.types.map((option) => this.of(option, depth)));
    if (type.flags & ts.TypeFlags.Instantiable) {
      // A constraint allows more than any one call does, as with `K extends keyof T`.
      const constraint = checker.getBaseConstraintOfType(type);
      const isFree = !constraint || constraint === type || (constraint.flags & ts.TypeFlags.Unknown) !== 0;
      if (isFree && type.isTypeParameter()) return union([{ is: 'integer' }, { is: 'string' }]);
      this.isLoose = true;
      return isFree ? { is: 'untyped' } : this.of(constraint, depth);
    }
    // A brand promises what only the code that checks it knows.
    if (type.isIntersection() && type.types.some((part) => !(part.flags & ts.TypeFlags.Object))) {
      const branded = type.types.map((part) => scalarShapeOf(ts, checker, part)).find(Boolean);
      this.isLoose = true;
      return branded ?? OPAQUE;
    }
    if (depth > this.maxDepth || this.enclosing.filter((outer) => outer === type).length > 1) return OPAQUE;
    this.enclosing.push(type);
    const shape =
      standardShapeOf(checker, type, (part) => this.of(part, depth + 1)) ?? this.ofObject(type, depth + 1);
    this.enclosing.pop();
    return shape;
  }

  ofParameters({ parameters }: TypeScript.Signature, depth: number): TupleShape {
    const { ts, checker } = this;
    let all: TupleShape = tuple([]);
    for (const symbol of parameters) {
      const node =
        symbol.valueDeclaration && ts.isParameter(symbol.valueDeclaration)
          ? symbol.valueDeclaration
          : undefined;
      const type = checker.getTypeOfSymbol(symbol);
      const shape: Shape = node && this.isUntyped(node, type) ? { is: 'untyped' } : this.of(type, depth);
      // In JavaScript a default value suggests a type, and nothing holds callers to it.
      const isScript = node !== undefined && !/\.[cm]?tsx?$/.test(node.getSourceFile().fileName);
      if (isScript && !ts.getJSDocType(node)) this.isLoose = true;
      if (node?.dotDotDotToken) {
        if (shape.is !== 'tuple') return { ...all, rest: shape.is === 'list' ? shape.item : shape };
        return { ...shape, items: [...all.items, ...shape.items], required: all.required + shape.required };
      }
      const isOptional =
        node !== undefined &&
        checker.isOptionalParameter(node) &&
        (shape.is !== 'untyped' || !!node.initializer);
      const item = node?.initializer && shape.is !== 'untyped' ? union([shape, literal(UNDEFINED)]) : shape;
      all = {
        ...all,
        items: [...all.items, item],
        required: isOptional ? all.required : all.items.length + 1,
      };
    }
    return all;
  }

  /** An instance is made by its constructor, so that it holds whatever the class promises. */
  ofClass(symbol: TypeScript.Symbol, depth: number): Shape {
    const declaration = symbol.valueDeclaration;
    const source = declaration?.getSourceFile();
    if (!declaration || !source || source.isDeclarationFile) return OPAQUE;
    const name = this.ts.getNameOfDeclaration(declaration)?.getText() ?? 'default';
    const file = relative(this.root, source.fileName).replaceAll(sep, '/');
    const type = this.checker.getTypeOfSymbol(symbol);
    const [constructor] = [...type.getConstructSignatures(), ...type.getCallSignatures()];
    if (!constructor || (this.classes[name] ??= file) !== file) return OPAQUE;
    if (this.ts.getCombinedModifierFlags(declaration) & this.ts.ModifierFlags.Abstract) this.isLoose = true;
    return { ...record({ args: this.ofParameters(constructor, depth + 1) }, 'new'), name };
  }

  private ofObject(type: Type, depth: number): Shape {
    const { ts, checker } = this;
    if (type.symbol?.flags & ts.SymbolFlags.Class)
      return type.getConstructSignatures().length > 0 ? OPAQUE : this.ofClass(type.symbol, depth);
    const properties = checker.getPropertiesOfType(type);
    const [call] = type.getCallSignatures();
    if (call) return properties.length > 0 ? OPAQUE : this.ofCallback(call, depth);
    const isOfLibrary = type.symbol?.declarations?.some((each) => each.getSourceFile().isDeclarationFile);
    const hasMethods = properties.some(({ flags }) => flags & ts.SymbolFlags.Method);
    const hasSymbols = properties.some(({ escapedName }) => /^__[@#]/.test(String(escapedName)));
    if (
      properties.length > MAX_FIELDS ||
      (isOfLibrary && hasMethods) ||
      hasSymbols ||
      type.getConstructSignatures().length > 0
    )
      return OPAQUE;

    const fields = properties.map((property) => [
      property.name,
      this.of(checker.getTypeOfSymbol(property), depth),
    ]);
    const optional = properties
      .filter(({ flags }) => flags & ts.SymbolFlags.Optional)
      .map(({ name }) => name);
    const index = checker.getIndexTypeOfType(type, ts.IndexKind.String);
    return { ...record(Object.fromEntries(fields)), optional, rest: index && this.of(index, depth) };
  }

  private ofCallback(call: TypeScript.Signature, depth: number): Shape {
    const returned = call.getReturnType();
    const isVoid = ((this.checker.getAwaitedType(returned) ?? returned).flags & this.ts.TypeFlags.Void) !== 0;
    const result = this.of(returned, depth);
    const hasRest = call.declaration?.parameters.some(
      (each) => 'dotDotDotToken' in each && each.dotDotDotToken,
    );
    const arity = literal(call.parameters.length + (hasRest ? 3 : 0));
    return record(
      { results: tuple(isVoid ? [result] : [result, result, result]), arity, isVoid: literal(isVoid) },
      'stub',
    );
  }

  /** Without an annotation or a context, a pattern or a default such as `{}` says nothing of what callers pass. */
  private isUntyped(node: TypeScript.ParameterDeclaration, type: Type): boolean {
    const { ts, checker } = this;
    const hasContext =
      ts.isExpression(node.parent) &&
      (checker.getContextualType(node.parent)?.getCallSignatures().length ?? 0) > 0;
    if (
      node.type ||
      ts.getJSDocType(node) ||
      (hasContext && /\.[cm]?tsx?$/.test(node.getSourceFile().fileName))
    )
      return false;
    return !(
      type.flags &
      (ts.TypeFlags.String | ts.TypeFlags.Number | ts.TypeFlags.Boolean | ts.TypeFlags.EnumLike)
    );
  }
}

import { literal, record, tuple, union, type Shape, type Signature } from '@nx-impact/core/verify';
import type TypeScript from 'typescript';
import { Shapes, TooLarge } from './shapes';

/** A type that is too large at one of these depths is described again at the next. */
const DEPTHS = [9, 6, 4, 3, 2, 1];
const MAX_METHODS = 12;

export function signatureOf(
  ts: typeof TypeScript,
  checker: TypeScript.TypeChecker,
  node: TypeScript.SignatureDeclaration,
  root: string,
): Signature | undefined {
  for (const depth of DEPTHS) {
    try {
      return describe(ts, checker, node, new Shapes(ts, checker, root, depth));
    } catch (error) {
      if (!(error instanceof TooLarge)) throw error;
    }
  }
  return undefined;
}

function describe(
  ts: typeof TypeScript,
  checker: TypeScript.TypeChecker,
  node: TypeScript.SignatureDeclaration,
  shapes: Shapes,
): Signature {
  const member = ts.isPropertyDeclaration(node.parent) ? node.parent : node;
  const isStatic = (each: TypeScript.Declaration) =>
    (ts.getCombinedModifierFlags(each) & ts.ModifierFlags.Static) !== 0;
  const owner =
    ts.isClassLike(member.parent) && !isStatic(member) && !ts.isConstructorDeclaration(node)
      ? member.parent
      : undefined;
  const classSymbol = owner ? checker.getTypeAtLocation(owner).symbol : prototypeOwner(ts, checker, node);
  const overloads = overloadsOf(ts, checker, node);
  const declaredThis = overloads[0]?.thisParameter;
  const receiver = classSymbol
    ? shapes.ofClass(classSymbol, 0)
    : declaredThis && shapes.of(checker.getTypeOfSymbol(declaredThis), 0);
  const inputs = overloads.map((each): Shape => {
    const input = record({ ...(receiver && { receiver }), args: shapes.ofParameters(each, 0) });
    const calls = ts.isAccessor(node) ? [] : callsOn(ts, checker, each.getReturnType(), shapes);
    if (calls.length === 0) return input;
    return { ...input, fields: { ...input.fields, sequel: union(calls) }, optional: ['sequel'] };
  });

  const hidden = ts.ModifierFlags.NonPublicAccessibilityModifier | ts.ModifierFlags.Async;
  const methods = [...(owner?.members ?? [])]
    .filter((each) => ts.isMethodDeclaration(each))
    .filter(
      (each) =>
        each.body &&
        ts.isIdentifier(each.name) &&
        !isStatic(each) &&
        !(ts.getCombinedModifierFlags(each) & hidden),
    )
    .slice(0, MAX_METHODS)
    .flatMap((method): [string, Shape][] => {
      const [first] = overloadsOf(ts, checker, method);
      return first ? [[method.name.getText(), record({ args: shapes.ofParameters(first, 2) })]] : [];
    });
  const [only] = inputs;
  const input = only && inputs.length === 1 ? only : union(inputs);
  return { input, methods: Object.fromEntries(methods), classes: shapes.classes, isLoose: shapes.isLoose };
}

/** The calls that a result offers: of itself, which has no name, or of the functions in a plain object. */
function callsOn(
  ts: typeof TypeScript,
  checker: TypeScript.TypeChecker,
  result: TypeScript.Type,
  shapes: Shapes,
): Shape[] {
  // A class has members that no caller may use, and declares some in its constructor.
  const { ObjectLiteralExpression, TypeLiteral, InterfaceDeclaration, JSDocTypeLiteral } = ts.SyntaxKind;
  const plainOwners = [ObjectLiteralExpression, TypeLiteral, InterfaceDeclaration, JSDocTypeLiteral];
  const isOwn = ({ valueDeclaration: declaration, flags }: TypeScript.Symbol) =>
    declaration !== undefined &&
    !declaration.getSourceFile().isDeclarationFile &&
    plainOwners.includes(declaration.parent.kind) &&
    !(flags & ts.SymbolFlags.Optional);
  const members = checker.getPropertiesOfType(result).filter(isOwn);
  return [
    ['', result] as const,
    ...members.map((each) => [each.name, checker.getTypeOfSymbol(each)] as const),
  ]
    .flatMap(([name, type]) =>
      type
        .getCallSignatures()
        .slice(0, 1)
        .filter(({ thisParameter }) => !thisParameter)
        .map((call) => ({ name, call })),
    )
    .slice(0, MAX_METHODS)
    .map(({ name, call }) => tuple([literal(name), record({ args: shapes.ofParameters(call, 1) })]));
}

/** Callers see the overloads, and not the wider signature that implements them. */
function overloadsOf(
  ts: typeof TypeScript,
  checker: TypeScript.TypeChecker,
  node: TypeScript.SignatureDeclaration,
): TypeScript.Signature[] {
  const siblings: TypeScript.SignatureDeclaration[] = [];
  const isOverload = (other: TypeScript.Node): other is TypeScript.SignatureDeclaration =>
    other.kind === node.kind &&
    ts.isFunctionLike(other) &&
    !Reflect.get(other, 'body') &&
    other.name?.getText() === node.name?.getText();
  ts.forEachChild(node.parent, (other) => void (isOverload(other) && siblings.push(other)));
  return (siblings.length > 0 ? siblings : [node]).flatMap(
    (each) => checker.getSignatureFromDeclaration(each) ?? [],
  );
}

/** The function `Cart`, for a method that is assigned to `Cart.prototype.add`. */
function prototypeOwner(
  ts: typeof TypeScript,
  checker: TypeScript.TypeChecker,
  { parent }: TypeScript.Node,
): TypeScript.Symbol | undefined {
  const target =
    ts.isBinaryExpression(parent) && ts.isPropertyAccessExpression(parent.left)
      ? parent.left.expression
      : undefined;
  const isPrototype = target && ts.isPropertyAccessExpression(target) && target.name.text === 'prototype';
  return isPrototype ? checker.getSymbolAtLocation(target.expression) : undefined;
}

import {
  parseSync,
  Visitor,
  type ArrayExpression,
  type Node,
  type ObjectExpression,
  type ObjectPropertyKind,
  type Program,
} from 'oxc-parser';
import type { List } from '@nx-impact/core/editing';
import { UnsafeEdit } from './wiring';

type ObjectProperty = Extract<ObjectPropertyKind, { type: 'Property' }>;

export interface ConfigModule {
  readonly text: string;
  readonly program: Program;
}

/** For a function that returns its last argument, perhaps merged with the others. */
export type PassesThrough = (callee: string) => boolean;

export function parseConfig(path: string, text: string): ConfigModule {
  // A space keeps the offsets that a byte-order mark would take up.
  const { program, errors } = parseSync(path, text.replace(/^\uFEFF/, ' '), { preserveParens: false });
  if (errors[0]) throw new UnsafeEdit(`it has a syntax error (${errors[0].message})`);
  return { text, program };
}

/** The expression that gives the default export its value. */
export function exportedValue({ program, text }: ConfigModule): Node {
  const values = program.body.flatMap((statement): Node[] => {
    switch (statement.type) {
      case 'ExportDefaultDeclaration':
        return [statement.declaration];
      case 'TSExportAssignment':
        return [statement.expression];
      case 'ExportNamedDeclaration':
        return statement.specifiers
          .filter(({ exported }) => !statement.source && sourceOf(text, exported) === 'default')
          .map(({ local }) => local);
      case 'ExpressionStatement': {
        const { expression } = statement;
        const assigns = expression.type === 'AssignmentExpression';
        return assigns && sourceOf(text, expression.left) === 'module.exports' ? [expression.right] : [];
      }
      default:
        return [];
    }
  });
  if (values.length !== 1) throw new UnsafeEdit('it does not export its config in one plain statement');
  return values[0]!;
}

/** The literal that a value is sure to be, or to return, seen through variables, functions and types. */
export function literalOf(
  module: ConfigModule,
  node: Node | null | undefined,
  passesThrough: PassesThrough,
): ObjectExpression | ArrayExpression | undefined {
  const follow = (next: Node | null | undefined) => literalOf(module, next, passesThrough);
  switch (node?.type) {
    case 'ObjectExpression':
    case 'ArrayExpression':
      return node;
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
    case 'TSTypeAssertion':
      return follow(node.expression);
    case 'Identifier':
      return follow(soleDefinition(module, node.name));
    case 'CallExpression':
      return passesThrough(sourceOf(module.text, node.callee)) ? follow(node.arguments.at(-1)) : undefined;
    case 'ArrowFunctionExpression':
    case 'FunctionExpression':
    case 'FunctionDeclaration':
      return follow(node.body);
    case 'BlockStatement': {
      const returns = nodesOf(module, 'ReturnStatement').filter((at) => contains(node, at));
      return returns.length === 1 && node.body.at(-1) === returns[0]
        ? follow(returns[0]!.argument)
        : undefined;
    }
    default:
      return undefined;
  }
}

/** A variable that is mentioned anywhere else may be changed or shared, so it is not followed. */
function soleDefinition(module: ConfigModule, name: string): Node | null | undefined {
  const mentions = nodesOf(module, 'Identifier').filter((node) => node.name === name);
  if (mentions.length !== 2) return undefined;
  const variable = nodesOf(module, 'VariableDeclarator').find(({ id }) => id === mentions[0]);
  if (variable?.init && contains(variable.init, mentions[1]!)) return undefined;
  return variable?.init;
}

export function propertyOf(object: ObjectExpression, name: string): ObjectProperty | undefined {
  return object.properties.findLast(
    (property): property is ObjectProperty => property.type === 'Property' && keyOf(property) === name,
  );
}

/** Every property of this name in the file, however deep. */
export function propertiesNamed(module: ConfigModule, name: string): ObjectProperty[] {
  return nodesOf(module, 'ObjectExpression').flatMap((object) => propertyOf(object, name) ?? []);
}

export function stringOf(node: Node | null | undefined): string | undefined {
  return node?.type === 'Literal' && typeof node.value === 'string' ? node.value : undefined;
}

export function listOf(literal: ObjectExpression | ArrayExpression): List {
  const items = literal.type === 'ObjectExpression' ? literal.properties : literal.elements;
  return { start: literal.start, end: literal.end, items: items.filter((item) => item !== null) };
}

export function sourceOf(text: string, { start, end }: Node): string {
  return text.slice(start, end);
}

/** In source order. */
export function nodesOf<Type extends Node['type']>(
  { program }: ConfigModule,
  type: Type,
): (Node & { type: Type })[] {
  const found: (Node & { type: Type })[] = [];
  new Visitor({ [type]: (node: Node & { type: Type }) => void found.push(node) }).visit(program);
  return found;
}

function keyOf({ key, computed }: ObjectProperty): string | undefined {
  return key.type === 'Identifier' && !computed ? key.name : stringOf(key);
}

function contains(outer: Node, inner: Node): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

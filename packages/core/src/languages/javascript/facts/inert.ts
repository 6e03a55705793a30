import type { CallExpression, NewExpression, Node } from 'oxc-parser';
import type { File } from './file';
import type { Check } from './model';
import { dottedName, unwrap } from './syntax';

// The shapes of syntax whose evaluation runs none of the workspace's code.

export function isFlat(pattern: Extract<Node, { type: 'ObjectPattern' }>): boolean {
  return pattern.properties.every(
    (each) => each.type === 'Property' && !each.computed && each.value.type === 'Identifier',
  );
}

export function isSafeLiteral(node: Node, need: Check['need']): boolean {
  if (need === 'iterate') return node.type === 'ArrayExpression';
  if (need === 'read') return node.type === 'ObjectExpression';
  if (node.type === 'Literal') return need === 'convert' && !('bigint' in node);
  return need === 'convert' && /^(TemplateLiteral|BinaryExpression|UnaryExpression)$/.test(node.type);
}

/** Numbers, and the members before it. */
export function isEnumArithmetic(node: Node, file: File): boolean {
  if (node.type === 'BinaryExpression')
    return isEnumArithmetic(node.left, file) && isEnumArithmetic(node.right, file);
  return node.type === 'Literal' || (node.type === 'Identifier' && !file.has(node.name));
}

/** Calls of the language's own that cannot throw, and only store their arguments. */
export function isInertBuiltIn(file: File, node: CallExpression | NewExpression): boolean {
  if (file.targetOf(node.callee)) return false;
  const name = `${node.type === 'NewExpression' ? 'new ' : ''}${dottedName(node.callee)}`;
  const argument = node.arguments[0] && unwrap(node.arguments[0]);
  if (!argument) return /^(new (Weak)?(Map|Set)|Symbol)$/.test(name);
  if (name === 'Symbol' || name === 'Symbol.for') return argument.type === 'Literal';
  if (name === 'Object.freeze')
    return argument.type === 'ObjectExpression' || argument.type === 'ArrayExpression';
  if (argument.type !== 'ArrayExpression') return false;
  return (
    name === 'new Set' ||
    (name === 'new Map' && argument.elements.every((each) => each?.type === 'ArrayExpression'))
  );
}

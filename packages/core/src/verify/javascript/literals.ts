import type { Node } from 'oxc-parser';
import type { Literals } from '../model';
import { eachNode } from './references';

const OPERATIONS: Record<string, (left: number, right: number) => number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
  '**': (left, right) => left ** right,
};

export function literalsIn(root: Node): Literals {
  const found = { numbers: [] as number[], strings: [] as string[], patterns: [] as string[] };
  eachNode(root, (node) => {
    const number = numberOf(node);
    if (Number.isFinite(number)) found.numbers.push(number + 0);
    else if (node.type === 'TemplateElement' && node.value.cooked) found.strings.push(node.value.cooked);
    else if (node.type === 'Literal' && 'regex' in node) found.patterns.push(node.regex.pattern);
    else if (node.type === 'Literal' && typeof node.value === 'string') found.strings.push(node.value);
    // The keys of a table are what a caller looks up in it.
    else if (node.type === 'Property' && node.key.type === 'Identifier') found.strings.push(node.key.name);
  });
  return found;
}

/** The value of arithmetic on literals, such as `60 * 1000`, and otherwise NaN. */
function numberOf(node: Node): number {
  if (node.type === 'Literal')
    return typeof node.value === 'number' || 'bigint' in node ? Number(node.value) : NaN;
  if (node.type === 'UnaryExpression' && node.operator === '-') return -numberOf(node.argument);
  if (node.type !== 'BinaryExpression') return NaN;
  return OPERATIONS[node.operator]?.(numberOf(node.left), numberOf(node.right)) ?? NaN;
}

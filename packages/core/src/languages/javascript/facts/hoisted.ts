import type { Node } from 'oxc-parser';
import type { File } from './file';
import { dottedName, eachChild } from './syntax';

const HOISTED = /^(vi|vitest)\.(mock|unmock|hoisted)$/;
const MAY_HOIST = /\b(vi|vitest)\s*\.\s*(mock|unmock|hoisted)\b/;

/**
 * Vitest moves these calls to the top of their file from wherever they stand, even from a function that never runs.
 * Jest moves its own only to the top of their block, so they still run when that block does.
 */
export function declareHoisted(file: File, text: string): void {
  if (!MAY_HOIST.test(text)) return;
  const calls: Node[] = [];
  const search = (node: Node): void => {
    if (node.type !== 'CallExpression' || !HOISTED.test(dottedName(node.callee)))
      return eachChild(node, search);
    calls.push({ type: 'ExpressionStatement', expression: node, start: node.start, end: node.end });
  };
  for (const { form, nodes } of file.declarations.values()) {
    // All the code of a statement already counts as run when the file loads.
    if (form !== 'statement') nodes.forEach(search);
  }
  for (const call of calls) file.declare('<hoisted>', call, 'statement');
}

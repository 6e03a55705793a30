import type { CallExpression, Node } from 'oxc-parser';
import type { File } from './file';
import { dottedName, eachChild, isFunction } from './syntax';

const HOISTED = /^(vi|vitest)\.(mock|unmock|hoisted)$/;
const MAY_HOIST = /\b(vi|vitest)\s*\.\s*(mock|unmock|hoisted)\b|\beager\b/;

/**
 * Vitest moves these calls to the top of their file from wherever they stand, even from a function that never runs.
 * Vite does the same to the imports of an eager glob.
 * Jest moves its own only to the top of their block, so they still run when that block does.
 */
export function declareHoisted(file: File, text: string): void {
  if (!MAY_HOIST.test(text)) return;
  const calls: Node[] = [];
  const search = (node: Node, runsLater: boolean): void => {
    const isHoisted =
      node.type === 'CallExpression' &&
      (HOISTED.test(dottedName(node.callee)) || (runsLater && isEagerGlob(node, text)));
    if (!isHoisted) {
      const defers = isFunction(node) || node.type === 'ClassBody';
      return eachChild(node, (child) => search(child, runsLater || defers));
    }
    calls.push({ type: 'ExpressionStatement', expression: node, start: node.start, end: node.end });
  };
  for (const { form, nodes } of file.declarations.values()) {
    // All the code of a statement already counts as run when the file loads.
    if (form !== 'statement') nodes.forEach((node) => search(node, false));
  }
  for (const call of calls) file.declare('<hoisted>', call, 'statement');
}

function isEagerGlob({ callee, arguments: [, options] }: CallExpression, text: string): boolean {
  if (!options || dottedName(callee) !== 'import.meta.glob') return false;
  return /\beager\W*:\s*true\b/.test(text.slice(options.start, options.end));
}

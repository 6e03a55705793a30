import type { Node } from 'oxc-parser';
import type { File } from './file';
import { dottedName, eachChild, isFunction } from './syntax';
import { Walker } from './walker';

/**
 * The names that evaluating a constant mentions while its functions stay uncalled. The keys and values that a Zod
 * schema allows are left out, as they get to other code only through the constant.
 */
export function loadingNames(file: File, owner: string, value: Node): readonly string[] | undefined {
  const omit = new Set<Node>();
  const roots = [value];
  const search = (node: Node): void => {
    if (isFunction(node)) return void omit.add(node);
    const [allowed] = node.type === 'CallExpression' && listsAllowed(file, node.callee) ? node.arguments : [];
    if (allowed && isLiteral(allowed)) omit.add(allowed);
    for (const each of allowed?.type === 'ObjectExpression' ? allowed.properties : []) {
      if (each.type !== 'Property' || each.computed) continue;
      omit.add(each);
      roots.push(each.value);
    }
    eachChild(node, search);
  };
  search(value);
  if (omit.size === 0) return undefined;
  const { names = [] } = new Walker(file, owner, { omit, fields: new Map(), exported: false })
    .walk(roots)
    .gathered();
  return names;
}

function isLiteral(node: Node | null): boolean {
  return node?.type === 'ArrayExpression' ? node.elements.every(isLiteral) : node?.type === 'Literal';
}

function listsAllowed(file: File, callee: Node): boolean {
  const [root = '', method = ''] = dottedName(callee).split('.');
  return (
    /^(enum|literal|(strict|loose)?[oO]bject)$/.test(method) &&
    /^zod(\/|$)/.test(file.specifierOf(root) ?? '')
  );
}

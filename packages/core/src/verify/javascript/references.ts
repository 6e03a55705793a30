import type { Node } from 'oxc-parser';
import {
  boundNames,
  chainOf,
  eachChild,
  isErased,
  isFunction,
} from '../../languages/javascript/facts/syntax';

/** A use of a name from outside: `fs.promises.rm` has the name `fs` and two members. `this` is such a name too. */
export interface Reference {
  readonly name: string;
  readonly members: readonly string[];
  readonly start: number;
}

const TYPE_KEYS = /^(typeAnnotation|typeParameters|typeArguments|returnType|superTypeArguments|implements)$/;

/** The children that are code: no types, labels or names of properties. */
export function eachCodeChild(node: Node, visit: (child: Node, key: string) => void): void {
  const isComputed = 'computed' in node && node.computed;
  eachChild(node, (child, key) => {
    const isName = key === 'label' || ((key === 'key' || key === 'property') && !isComputed);
    if (!isName && !TYPE_KEYS.test(key) && !isErased(child)) visit(child, key);
  });
}

/** What these nodes use without declaring it. The nodes in `omit` are passed over. */
export function freeReferences(roots: readonly Node[], omit: ReadonlySet<Node> = new Set()): Reference[] {
  const found: Reference[] = [];
  const visit = (node: Node, outer: ReadonlySet<string>): void => {
    if (omit.has(node)) return;
    const { root, path } = chainOf(node);
    const name = nameOf(root);
    if (name !== undefined) {
      if (!outer.has(name)) found.push({ name, members: path, start: node.start });
      return;
    }
    const declared = declaredIn(node);
    const bound = declared.length > 0 ? new Set([...outer, ...declared]) : outer;
    eachCodeChild(node, (child) => visit(child, bound));
  };
  for (const root of roots) visit(root, new Set());
  return found;
}

function nameOf(node: Node): string | undefined {
  if (node.type === 'ThisExpression' || node.type === 'Super') return 'this';
  if (node.type === 'MetaProperty') return `${node.meta.name}.${node.property.name}`;
  // Elements are made by a function that the compiler imports.
  if (node.type === 'JSXOpeningFragment') return 'Fragment';
  return node.type === 'Identifier' || node.type === 'JSXIdentifier' ? node.name : undefined;
}

function declaredIn(node: Node): string[] {
  if (isFunction(node)) {
    const own = node.type === 'ArrowFunctionExpression' || !node.id ? [] : [node.id.name];
    return [...own, ...node.params.flatMap(boundNames), ...(node.body ? hoistedIn(node.body) : [])];
  }
  if (node.type === 'CatchClause') return boundNames(node.param);
  const names: string[] = [];
  const collect = (child: Node): void => {
    if (child.type === 'VariableDeclaration')
      names.push(...child.declarations.flatMap(({ id }) => boundNames(id)));
    else if (child.type === 'FunctionDeclaration' || child.type === 'ClassDeclaration')
      names.push(...boundNames(child.id));
    else if (child.type === 'SwitchCase') eachChild(child, collect);
  };
  eachChild(node, collect);
  return names;
}

function hoistedIn(node: Node): string[] {
  const isVar = node.type === 'VariableDeclaration' && node.kind === 'var';
  const names = isVar ? node.declarations.flatMap(({ id }) => boundNames(id)) : [];
  eachChild(node, (child) => isFunction(child) || names.push(...hoistedIn(child)));
  return names;
}

/** Visits a node and all the code within it, each with its parent. */
export function eachNode(
  root: Node,
  visit: (node: Node, parent: Node | undefined) => void,
  parent?: Node,
): void {
  visit(root, parent);
  eachCodeChild(root, (child) => eachNode(child, visit, root));
}

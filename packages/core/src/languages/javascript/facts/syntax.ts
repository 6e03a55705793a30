import { visitorKeys } from 'oxc-parser';
import type { ArrowFunctionExpression, Function as FunctionSyntax, Node } from 'oxc-parser';

export type FunctionNode = FunctionSyntax | ArrowFunctionExpression;

export function isFunction(node: Node): node is FunctionNode {
  return (
    node.type === 'ArrowFunctionExpression' ||
    node.type === 'FunctionExpression' ||
    node.type === 'FunctionDeclaration'
  );
}

export function eachChild(node: Node, visit: (child: Node, key: string) => void): void {
  for (const key of visitorKeys[node.type] ?? []) {
    const value = (node as unknown as Record<string, Node | (Node | null)[] | null | undefined>)[key];
    if (Array.isArray(value)) {
      for (const child of value) if (child) visit(child, key);
    } else if (value) visit(value, key);
  }
}

/** The expression inside a type assertion, if the node is one. */
export function asserted(node: Node): Node | undefined {
  switch (node.type) {
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
    case 'TSNonNullExpression':
    case 'TSTypeAssertion':
    case 'TSInstantiationExpression':
      return node.expression;
    default:
      return undefined;
  }
}

/** The expression without the syntax that leaves its value alone. */
export function unwrap(node: Node): Node {
  const inner = node.type === 'ChainExpression' ? node.expression : asserted(node);
  return inner ? unwrap(inner) : node;
}

export function stringOf(wrapped: Node | undefined): string | undefined {
  const node = wrapped && unwrap(wrapped);
  if (node?.type === 'Literal') return typeof node.value === 'string' ? node.value : undefined;
  if (node?.type !== 'TemplateLiteral' || node.expressions.length > 0) return undefined;
  return node.quasis[0]?.value.cooked ?? undefined;
}

/** The name of a property, unless it is computed at run time. */
export function keyName(key: Node, computed: boolean): string | undefined {
  if (key.type === 'PrivateIdentifier') return `#${key.name}`;
  if (key.type === 'Identifier' && !computed) return key.name;
  return key.type === 'Literal' ? String(key.value) : stringOf(key);
}

/** Splits `a.b.c` into `a` and the names after it. */
export function chainOf(wrapped: Node): { root: Node; path: string[] } {
  const path: string[] = [];
  let root = unwrap(wrapped);
  while (root.type === 'MemberExpression') {
    const name = keyName(root.property, root.computed);
    if (name === undefined) break;
    path.unshift(name);
    root = unwrap(root.object);
  }
  return { root, path };
}

/** `a.b.c` as text, or an empty string for any other expression. */
export function dottedName(node: Node): string {
  const { root, path } = chainOf(node);
  if (root.type === 'MetaProperty') return [root.meta.name, root.property.name, ...path].join('.');
  return root.type === 'Identifier' ? [root.name, ...path].join('.') : '';
}

export function boundNames(pattern: Node | null): string[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern.name];
    case 'ObjectPattern':
      return pattern.properties.flatMap((each) => boundNames(each.type === 'Property' ? each.value : each));
    case 'ArrayPattern':
      return pattern.elements.flatMap(boundNames);
    case 'AssignmentPattern':
      return boundNames(pattern.left);
    case 'RestElement':
      return boundNames(pattern.argument);
    case 'TSParameterProperty':
      return boundNames(pattern.parameter);
    default:
      return [];
  }
}

/** The properties that a pattern takes, or undefined if it may take any. */
export function takenNames(pattern: Node): string[] | undefined {
  if (pattern.type !== 'ObjectPattern') return undefined;
  const names = pattern.properties.map((each) =>
    each.type === 'Property' ? keyName(each.key, each.computed) : undefined,
  );
  return names.every((name) => name !== undefined) ? names : undefined;
}

/** The expressions that a function returns. */
export function returnedBy({ body }: FunctionNode): Node[] {
  if (body?.type !== 'BlockStatement') return body ? [unwrap(body)] : [];
  const found: Node[] = [];
  const search = (node: Node): void => {
    if (node.type === 'ReturnStatement' && node.argument) found.push(unwrap(node.argument));
    else if (!isFunction(node)) eachChild(node, search);
  };
  search(body);
  return found;
}

/** Whether a statement or a class member leaves no code behind. */
export function isErased(node: Node): boolean {
  switch (node.type) {
    case 'TSInterfaceDeclaration':
    case 'TSTypeAliasDeclaration':
    case 'TSDeclareFunction':
    case 'TSIndexSignature':
    case 'TSAbstractMethodDefinition':
    case 'TSNamespaceExportDeclaration':
    case 'EmptyStatement':
      return true;
    case 'MethodDefinition':
      return !node.value.body;
    case 'TSAbstractPropertyDefinition':
    case 'TSAbstractAccessorProperty':
      return node.decorators.length === 0;
    case 'PropertyDefinition':
      return node.declare === true && node.decorators.length === 0;
    case 'TSEnumDeclaration':
      return node.declare && !node.const;
    case 'TSModuleDeclaration':
      return node.declare || !node.body || node.body.body.every(isErased);
    case 'ExportNamedDeclaration':
      return node.declaration !== null && isErased(node.declaration);
    default:
      return 'declare' in node && node.declare === true;
  }
}

/** Whether a namespace, or a statement in one, holds nothing but functions, literals and types. */
export function onlyDefines(node: Node): boolean {
  if (isErased(node) || isFunction(node) || node.type === 'Literal') return true;
  if (node.type === 'TSModuleDeclaration') return node.body?.body.every(onlyDefines) ?? true;
  if (node.type === 'ExportNamedDeclaration')
    return node.declaration !== null && onlyDefines(node.declaration);
  return (
    node.type === 'VariableDeclaration' &&
    node.declarations.every(
      ({ id, init }) => id.type === 'Identifier' && (!init || onlyDefines(unwrap(init))),
    )
  );
}

export function isDecorated(node: Node): boolean {
  if ('decorators' in node && node.decorators?.length) return true;
  if (node.type === 'TSParameterProperty') return isDecorated(node.parameter);
  return node.type === 'MethodDefinition' && node.value.params.some(isDecorated);
}

import type { ArrowFunctionExpression, Function as FunctionNode, Node } from 'oxc-parser';

export function isFunction(node: Node): node is FunctionNode | ArrowFunctionExpression {
  return /^(Function|ArrowFunction|TSEmptyBodyFunction)(Declaration|Expression)$|^TSDeclareFunction$/.test(
    node.type,
  );
}

/** The value inside casts, `!`, `?.` and `await`. */
export function unwrapped(node: Node): Node {
  switch (node.type) {
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
    case 'TSTypeAssertion':
    case 'TSNonNullExpression':
    case 'TSInstantiationExpression':
    case 'ChainExpression':
      return unwrapped(node.expression);
    case 'AwaitExpression':
      return unwrapped(node.argument);
    default:
      return node;
  }
}

/** `a.b.c` for a chain of names. A call stands for what it calls, and an index for what is indexed. */
export function pathOf(wrapped: Node): string | undefined {
  const node = unwrapped(wrapped);
  switch (node.type) {
    case 'Identifier':
      return node.name;
    case 'PrivateIdentifier':
      return `#${node.name}`;
    case 'ThisExpression':
      return 'this';
    case 'Super':
      return 'super';
    case 'MetaProperty':
      return `${node.meta.name}.${node.property.name}`;
    case 'TSQualifiedName':
      return `${pathOf(node.left)}.${node.right.name}`;
    case 'MemberExpression':
      if (node.computed) return pathOf(node.object);
      return [pathOf(node.object), pathOf(node.property)].filter(Boolean).join('.');
    case 'CallExpression':
    case 'NewExpression':
      return pathOf(node.callee);
    case 'TaggedTemplateExpression':
      return pathOf(node.tag);
    default:
      return undefined;
  }
}

export function stringOf(node: Node | null | undefined): string | undefined {
  if (node?.type === 'Literal' && typeof node.value === 'string') return node.value;
  return node?.type === 'TemplateLiteral' && node.expressions.length === 0
    ? node.quasis[0]!.value.raw
    : undefined;
}

/** A string, or each of an array of them. */
export function stringsOf(node: Node | undefined): string[] {
  return (node?.type === 'ArrayExpression' ? node.elements : [node]).flatMap((each) => stringOf(each) ?? []);
}

export function keyName({ key, computed }: { readonly key: Node; readonly computed: boolean }): string {
  if (key.type === 'Literal') return String(key.value);
  return computed ? `[${pathOf(key)?.split('.').at(-1) ?? ''}]` : pathOf(key)!;
}

export function propertyOf(object: Node | undefined, name: string): Node | undefined {
  const members = object?.type === 'ObjectExpression' ? object.properties : [];
  return members.flatMap((member) => ('key' in member && keyName(member) === name ? member.value : []))[0];
}

/** What a pattern binds or assigns to. */
export function targetsOf(pattern: Node | null): string[] {
  switch (pattern?.type) {
    case undefined:
      return [];
    case 'ObjectPattern':
      return pattern.properties.flatMap(targetsOf);
    case 'ArrayPattern':
      return pattern.elements.flatMap(targetsOf);
    case 'Property':
      return targetsOf(pattern.value);
    case 'RestElement':
      return targetsOf(pattern.argument);
    case 'AssignmentPattern':
      return targetsOf(pattern.left);
    case 'VariableDeclaration':
      return pattern.declarations.flatMap(({ id }) => targetsOf(id));
    default:
      return [pathOf(pattern!) ?? []].flat();
  }
}

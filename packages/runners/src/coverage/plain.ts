// Which top-level statements only declare something. Such a statement takes no branch and calls nothing, so adding or
// removing it changes the coverage of no other code. Whatever is not understood here is not plain.
import type { Class, Node } from 'oxc-parser';

const COLLECTIONS = /^(Map|Set|WeakMap|WeakSet|RegExp)$/;
const EXPORTS = /^(exports|__vite_ssr_exports__)$/;

export function isPlain(node: Node | null | undefined): boolean {
  if (!node) return true;
  switch (node.type) {
    case 'ArrowFunctionExpression':
    case 'EmptyStatement':
    case 'FunctionDeclaration':
    case 'FunctionExpression':
    case 'Identifier':
    case 'Literal':
    case 'TSInterfaceDeclaration':
    case 'TSTypeAliasDeclaration':
      return true;
    case 'ClassDeclaration':
    case 'ClassExpression':
      return isPlainClass(node);
    case 'VariableDeclaration':
      return node.declarations.every(({ id, init }) => id.type === 'Identifier' && isPlain(init));
    case 'ExportNamedDeclaration':
      return !node.source && isPlain(node.declaration);
    case 'ExportDefaultDeclaration':
      return isPlain(node.declaration);
    case 'ExpressionStatement':
    case 'ParenthesizedExpression':
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
      return isPlain(node.expression);
    case 'TemplateLiteral':
      return node.expressions.length === 0;
    case 'ArrayExpression':
      return node.elements.every(isPlain);
    case 'ObjectExpression':
      return node.properties.every(
        (entry) => entry.type === 'Property' && !entry.computed && isPlain(entry.value),
      );
    case 'UnaryExpression':
      return node.argument.type === 'Literal';
    case 'BinaryExpression':
      return [node.left, node.right].every(
        (side) => /^(Literal|BinaryExpression)$/.test(side.type) && isPlain(side),
      );
    case 'NewExpression':
      return (
        isNamed(node.callee, COLLECTIONS) &&
        node.arguments.every((arg) => arg.type !== 'Identifier' && isPlain(arg))
      );
    case 'AssignmentExpression':
      return (
        node.left.type === 'MemberExpression' && isNamed(node.left.object, EXPORTS) && isPlain(node.right)
      );
    case 'CallExpression':
      return definesExport(node.callee, node.arguments[0]) && node.arguments.every(isPlain);
    default:
      return false;
  }
}

/** The value of a field runs for each instance, but is part of the class's own text. */
function isPlainClass({ superClass, decorators, body }: Class): boolean {
  const isMethod = (member: Class['body']['body'][number]) =>
    member.type === 'MethodDefinition' && !member.computed && member.decorators.length === 0;
  const hasConstructor = body.body.some((member) => 'kind' in member && member.kind === 'constructor');
  return (
    decorators.length === 0 &&
    (!superClass || hasConstructor) &&
    isPlain(superClass) &&
    body.body.every(isMethod)
  );
}

function definesExport(callee: Node, first: Node | undefined): boolean {
  if (isNamed(callee, /^__vite_ssr_exportName__$/)) return true;
  const isDefinition = callee.type === 'MemberExpression' && isNamed(callee.property, /^defineProperty$/);
  return isDefinition && isNamed(first, EXPORTS);
}

/** The specifier of a statement that does nothing but import. Which names it takes changes no coverage. */
export function importedBy(statement: Node): Node | undefined {
  if (statement.type === 'ImportDeclaration' && statement.importKind !== 'type') {
    const { specifiers, source } = statement;
    return specifiers.some((name) => !('importKind' in name) || name.importKind !== 'type')
      ? source
      : undefined;
  }
  if (statement.type !== 'VariableDeclaration' || statement.declarations.length !== 1) return undefined;
  const init = statement.declarations[0]?.init;
  const call = init?.type === 'AwaitExpression' ? init.argument : undefined;
  return call?.type === 'CallExpression' && isNamed(call.callee, /^__vite_ssr_import__$/)
    ? call.arguments[0]
    : undefined;
}

function isNamed(node: Node | undefined, pattern: RegExp): boolean {
  return node?.type === 'Identifier' && pattern.test(node.name);
}

import type { Node, Program } from 'oxc-parser';
import { boundNames, chainOf, keyName, stringOf } from '../../languages/javascript/facts/syntax';

/** What a name at the top of a module stands for in another module. */
export interface Imported {
  readonly specifier: string;
  readonly members: readonly string[];
}

/** The specifier of `require('x')` or `import('x')`. */
export function requestOf(node: Node): string | undefined {
  if (node.type === 'ImportExpression') return stringOf(node.source);
  const isRequire =
    node.type === 'CallExpression' && node.callee.type === 'Identifier' && node.callee.name === 'require';
  return isRequire ? stringOf(node.arguments[0]) : undefined;
}

export function importsIn({ body }: Program): Map<string, Imported> {
  const imports = new Map<string, Imported>();
  for (const node of body) {
    if (node.type === 'ImportDeclaration' && node.importKind !== 'type') {
      for (const each of node.specifiers) {
        const members = each.type === 'ImportSpecifier' ? [keyName(each.imported, false) ?? ''] : [];
        imports.set(each.local.name, { specifier: node.source.value, members });
      }
    } else if (
      node.type === 'TSImportEqualsDeclaration' &&
      node.moduleReference.type === 'TSExternalModuleReference'
    ) {
      imports.set(node.id.name, { specifier: node.moduleReference.expression.value, members: [] });
    } else if (node.type === 'VariableDeclaration') {
      for (const { id, init } of node.declarations)
        for (const [name, imported] of init ? required(id, init) : []) imports.set(name, imported);
    }
  }
  return imports;
}

function required(pattern: Node, value: Node): [string, Imported][] {
  const { root, path } = chainOf(value);
  const specifier = requestOf(root);
  if (specifier === undefined) return [];
  const taken = pattern.type === 'ObjectPattern' ? pattern.properties : [pattern];
  return taken.flatMap((part) => {
    const key = part.type === 'Property' ? keyName(part.key, part.computed) : undefined;
    const names = boundNames(part.type === 'Property' ? part.value : part);
    return names.map((name): [string, Imported] => [
      name,
      { specifier, members: key ? [...path, key] : path },
    ]);
  });
}

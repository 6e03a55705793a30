import type { Node } from 'oxc-parser';
import type { Place } from './findings';
import type { Use } from './model';
import { Scope } from './scope';
import { chainOf, eachChild } from './syntax';

export interface TypePlace extends Place {
  readonly sealed: boolean;
}

/** Records the names in a type, or in a declaration that is erased. */
export function walkType(place: TypePlace, node: Node, outer: Scope, use: Use = 'type'): void {
  const scope = withTypeParameters(node, outer);
  const refer = (name: Node, how: Use, prefix: string): void => {
    const [root, ...path] = namesOf(name);
    if (root !== undefined && !scope.find(prefix + root) && place.file.has(root)) {
      place.found.refer(root, path, how, name, place.sealed);
    }
  };
  if (node.type === 'TSTypeReference') refer(node.typeName, use, ' ');
  else if (node.type === 'TSTypeQuery') refer(node.exprName, 'type', '');
  else if (node.type === 'TSInterfaceHeritage' || node.type === 'TSClassImplements') {
    refer(node.expression, 'implements', ' ');
  } else if (node.type === 'TSImportType') {
    const request = place.file.request(node, {
      specifier: node.source.value,
      style: 'import',
      loads: 'never',
    });
    place.found.refer(request, node.qualifier ? namesOf(node.qualifier) : [], 'type', node, place.sealed);
  } else if ('computed' in node && node.computed && 'key' in node) refer(node.key, 'type', '');
  else if (node.type === 'ClassDeclaration' && node.superClass) refer(node.superClass, 'implements', '');
  // Metadata holds only the outermost class of a type.
  eachChild(node, (child, key) => walkType(place, child, scope, key === 'typeArguments' ? 'type' : use));
}

export function withTypeParameters(node: Node, outer: Scope): Scope {
  if (!('typeParameters' in node) || !node.typeParameters) return outer;
  const scope = new Scope(outer);
  for (const { name } of node.typeParameters.params) scope.declare(` ${name.name}`);
  return scope;
}

export function namesOf(node: Node): string[] {
  if (node.type === 'TSQualifiedName') return [...namesOf(node.left), node.right.name];
  if (node.type === 'JSXMemberExpression') return [...namesOf(node.object), node.property.name];
  if (node.type === 'JSXIdentifier') return [node.name];
  const { root, path } = chainOf(node);
  return root.type === 'Identifier' ? [root.name, ...path] : [];
}

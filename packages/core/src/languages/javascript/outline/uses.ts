import type { Node } from 'oxc-parser';
import { pathOf } from './names';
import type { Found, Place, Recogniser } from './places';

/** What the code calls, throws, decorates with and names as a type. */
export const uses: Recogniser = ({ node, parent }) => {
  const named = (kind: Found['kind'], subject: Node): Found[] => {
    const name = pathOf(subject);
    return name ? [{ kind, name }] : [];
  };
  switch (node.type) {
    case 'CallExpression':
    case 'NewExpression':
    case 'TaggedTemplateExpression':
      return parent?.node.type === 'Decorator' || pathOf(node) === 'require' ? [] : named('call', node);
    case 'Decorator':
      return named('decorator', node.expression);
    case 'ThrowStatement':
      return [{ kind: 'throw', name: pathOf(node.argument) ?? 'a value' }];
    case 'TSTypeReference':
      return isDeclaredType(pathOf(node.typeName), parent) ? named('type-reference', node.typeName) : [];
    case 'TSClassImplements':
    case 'TSInterfaceHeritage':
      return named('type-reference', node.expression);
    default:
      return [];
  }
};

/** Neither a type parameter nor the `const` of `as const`. */
function isDeclaredType(name: string | undefined, place: Place | undefined): boolean {
  for (let outer = place; outer; outer = outer.parent) {
    const parameters = 'typeParameters' in outer.node ? outer.node.typeParameters?.params : undefined;
    if (parameters?.some((parameter) => parameter.name.name === name)) return false;
  }
  return name !== 'const';
}

import type { Node } from 'oxc-parser';
import { pathOf } from './names';
import type { Found, Recogniser } from './places';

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
      // As in `as const`.
      return pathOf(node.typeName) === 'const' ? [] : named('type-reference', node.typeName);
    case 'TSClassImplements':
    case 'TSInterfaceHeritage':
      return named('type-reference', node.expression);
    default:
      return [];
  }
};

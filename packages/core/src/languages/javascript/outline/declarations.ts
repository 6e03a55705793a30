import type { Node } from 'oxc-parser';
import { isFunction, keyName, targetsOf, unwrapped } from './names';
import { qualified, type Found, type Recogniser } from './places';

/** Functions, classes and types, their members, and a module's variables. A signature is the head as written. */
export const declarations: Recogniser = ({ node, parent, scope, declares, inFunction }, text) => {
  const item = (kind: Found['kind'], name: string, end: number, prefix = ''): Found => {
    const start = startAfterDecorators(node, text);
    const signature =
      prefix +
      text
        .slice(start, end)
        .trimEnd()
        .replace(/(=>|[=;,:{])$/, '');
    return { kind, name, signature, start };
  };
  /** What is bound to a value: a function or a class if the value is one. */
  const binding = (name: string, wrapped: Node | null, asFunction: Found['kind'], prefix?: string) => {
    const value = wrapped && unwrapped(wrapped);
    if (value && isFunction(value)) return item(asFunction, name, bodyStart(value, text), prefix);
    if (value?.type === 'ClassExpression') return item('class', name, value.body.start, prefix);
    return item('attribute', name, wrapped ? text.lastIndexOf('=', wrapped.start) : node.end, prefix);
  };
  switch (node.type) {
    case 'FunctionDeclaration':
    case 'TSDeclareFunction':
    case 'ArrowFunctionExpression':
      return declares ? [item('function', declares, bodyStart(node, text))] : [];
    case 'ClassDeclaration':
    case 'TSInterfaceDeclaration':
    case 'TSEnumDeclaration':
    case 'TSModuleDeclaration':
      return declares ? [item('class', declares, node.body?.start ?? node.end)] : [];
    case 'TSTypeAliasDeclaration':
      return [item('class', declares!, node.end)];
    case 'ObjectExpression':
      return declares ? [{ kind: 'attribute', name: declares }] : [];
    case 'MethodDefinition':
    case 'TSAbstractMethodDefinition':
      return [item('method', declares!, bodyStart(node.value, text))];
    case 'Property':
      if (!declares) return [];
      return isFunction(unwrapped(node.value))
        ? [binding(declares, node.value, scope ? 'method' : 'function')]
        : [item('attribute', declares, node.value.start)];
    case 'PropertyDefinition':
    case 'TSAbstractPropertyDefinition':
    case 'AccessorProperty':
      return [binding(qualified(scope, keyName(node)), node.value, 'method')];
    case 'TSParameterProperty': {
      const owner = scope.replace(/\.?constructor$/, '');
      return [item('attribute', qualified(owner, targetsOf(node.parameter)[0]!), node.end)];
    }
    case 'TSPropertySignature':
    case 'TSMethodSignature': {
      const kind = node.type === 'TSMethodSignature' ? 'method' : 'attribute';
      return parent?.node.type === 'TSInterfaceBody'
        ? [item(kind, qualified(scope, keyName(node)), node.end)]
        : [];
    }
    case 'AssignmentExpression':
      return declares ? [binding(declares, node.right, 'function')] : [];
    case 'VariableDeclarator': {
      const isTopLevel = /^(Program|ExportNamedDeclaration|TSModuleBlock)$/.test(parent!.parent!.node.type);
      if (!declares && (inFunction || !isTopLevel)) return [];
      const prefix = `${Reflect.get(parent!.node, 'kind')} `;
      if (node.id.type === 'Identifier')
        return [binding(qualified(scope, node.id.name), node.init, 'function', prefix)];
      return targetsOf(node.id).map((name) => ({
        kind: 'attribute',
        name: qualified(scope, name),
        signature: prefix + name,
      }));
    }
    default:
      return [];
  }
};

function bodyStart(node: Extract<Node, { params: unknown; body: unknown }>, text: string): number {
  if (!node.body) return node.end;
  // A body in brackets starts inside them.
  return node.type === 'ArrowFunctionExpression' ? text.lastIndexOf('=>', node.body.start) : node.body.start;
}

function startAfterDecorators(node: Node, text: string): number {
  const last = 'decorators' in node ? node.decorators?.at(-1) : undefined;
  const start = Math.max(node.start, last?.end ?? 0);
  return start + text.slice(start, node.end).search(/\S/);
}

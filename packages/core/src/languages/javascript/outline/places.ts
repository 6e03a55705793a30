import { visitorKeys, type Node, type Program } from 'oxc-parser';
import type { OutlineItem } from '../../../model/outline';
import { isFunction, keyName, pathOf, unwrapped } from './names';

export interface Place {
  readonly node: Node;
  readonly parent: Place | undefined;
  /** The dotted name of the declaration that holds the node. Empty at the top of the file. */
  readonly scope: string;
  /** The dotted name that the node declares, if it has a body that other code belongs to. */
  readonly declares: string | undefined;
  readonly inFunction: boolean;
}

/** An item stands where its node starts, unless it says otherwise. */
export type Found = Omit<OutlineItem, 'line'> & { readonly start?: number };

export type Recogniser = (place: Place, text: string) => Found[];

/** Every node, parents first. It does not recurse, since generated code can nest deeper than the stack. */
export function placesIn(program: Program): Place[] {
  const places: Place[] = [
    { node: program, parent: undefined, scope: '', declares: undefined, inFunction: false },
  ];
  for (const parent of places) {
    const scope = parent.declares ?? parent.scope;
    const inFunction = parent.inFunction || isFunction(parent.node);
    for (const key of visitorKeys[parent.node.type] ?? []) {
      for (const node of [Reflect.get(parent.node, key) as Node | Node[] | null].flat()) {
        if (!node) continue;
        const name = declaredName(node, parent, inFunction);
        places.push({ node, parent, scope, inFunction, declares: name && qualified(scope, name) });
      }
    }
  }
  return places;
}

export function qualified(scope: string, name: string): string {
  return scope ? `${scope}.${name}` : name;
}

function declaredName(node: Node, parent: Place, inFunction: boolean): string | undefined {
  const isDefault = parent.node.type === 'ExportDefaultDeclaration';
  switch (node.type) {
    case 'FunctionDeclaration':
    case 'TSDeclareFunction':
    case 'ClassDeclaration':
      return node.id?.name ?? 'default';
    case 'ArrowFunctionExpression':
    case 'ObjectExpression':
      return isDefault ? 'default' : undefined;
    case 'TSInterfaceDeclaration':
    case 'TSTypeAliasDeclaration':
    case 'TSEnumDeclaration':
      return node.id.name;
    case 'TSModuleDeclaration':
      return node.id.type === 'Literal' ? undefined : pathOf(node.id);
    case 'MethodDefinition':
    case 'TSAbstractMethodDefinition':
      return keyName(node);
    case 'PropertyDefinition':
      return node.value && isFunction(unwrapped(node.value)) ? keyName(node) : undefined;
    case 'Property':
      // Only of an object that has a name of its own, and not of one that is passed to a call.
      return isNamedObject(parent) && hasBody(node.value, inFunction) ? keyName(node) : undefined;
    case 'VariableDeclarator':
      return node.id.type === 'Identifier' && hasBody(node.init, inFunction) ? node.id.name : undefined;
    case 'AssignmentExpression': {
      const [, name] = /^(?:module\.)?exports\.([^.]+)$/.exec(pathOf(node.left) ?? '') ?? [];
      return hasBody(node.right, inFunction) ? name : undefined;
    }
    default:
      return undefined;
  }
}

function hasBody(value: Node | null, inFunction: boolean): boolean {
  const bare = value && unwrapped(value);
  if (bare?.type !== 'ObjectExpression')
    return !!bare && (isFunction(bare) || bare.type === 'ClassExpression');
  return !inFunction && bare.properties.some((member) => 'value' in member && isFunction(member.value));
}

function isNamedObject(object: Place): boolean {
  let holder = object.parent;
  while (holder && unwrapped(holder.node) !== holder.node) holder = holder.parent;
  const isExports =
    holder?.node.type === 'AssignmentExpression' && pathOf(holder.node.left) === 'module.exports';
  return object.node.type === 'ObjectExpression' && (isExports || !!(object.declares ?? holder?.declares));
}

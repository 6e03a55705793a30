import type { CallExpression, NewExpression, Node } from 'oxc-parser';
import type { File } from './file';
import { chainOf, dottedName, eachChild, type FunctionNode, returnedBy, stringOf } from './syntax';

// Reflection may find any method. These are the calls that cannot, and each is noted before the walk enters it.

export function noteWrittenKey(
  file: File,
  { callee, arguments: [, key] }: CallExpression | NewExpression,
): void {
  if (stringOf(key) !== undefined && dottedName(callee) === 'Reflect.get')
    file.knownKeys.add(chainOf(callee).root);
}

/** A proxy's trap passes on the key that other code has written, or gives keys only to code that lists them. */
export function noteTrap(file: File, name: string, trap: FunctionNode): void {
  const key = name === 'get' ? trap.params[1] : undefined;
  if (key?.type === 'Identifier') for (const each of passingOn(trap, key.name)) file.knownKeys.add(each);
  for (const result of name === 'ownKeys' && !readsPrototype(trap) ? returnedBy(trap) : []) {
    const { root, path } = chainOf(result.type === 'CallExpression' ? result.callee : result);
    const callee =
      root.type === 'CallExpression' && `${path}` === 'filter' ? chainOf(root.callee) : { root, path };
    if (dottedName(callee.root) === 'Reflect' && `${callee.path}` === 'ownKeys')
      file.knownKeys.add(callee.root);
  }
}

/** The keys of a prototype are the names of methods. */
function readsPrototype(node: Node): boolean {
  let found = node.type === 'Identifier' && /proto/i.test(node.name);
  eachChild(node, (child) => (found ||= readsPrototype(child)));
  return found;
}

/** None if the key may be assigned to or declared again. */
function passingOn(trap: Node, key: string): Node[] {
  const found: Node[] = [];
  let rebound = false;
  const search = (node: Node, binds: boolean): void => {
    rebound ||= binds && node.type === 'Identifier' && node.name === key;
    if (node.type === 'CallExpression' && dottedName(node.callee) === 'Reflect.get') {
      if (node.arguments[1] && dottedName(node.arguments[1]) === key) found.push(chainOf(node.callee).root);
    }
    const assigns = /^(Assignment|For(In|Of))/.test(node.type);
    eachChild(node, (child, field) => {
      const declares = node !== trap && /^(id|params?)$/.test(field);
      search(child, binds || declares || (assigns && field === 'left'));
    });
  };
  search(trap, false);
  return rebound ? [] : found;
}

import type { CallExpression, MemberExpression, NewExpression, Node } from 'oxc-parser';
import type { Place } from './findings';
import { JOINS_TEXT, READS_BY_KEY } from './model';
import { ANY, textOf } from './paths';
import { noteTrap } from './reflection';
import type { Scope } from './scope';
import { chainOf, dottedName, isFunction, stringOf, unwrap } from './syntax';

/** Methods are not enumerable, so only these can find their names. */
const REFLECTION = new Set(['getOwnPropertyNames', 'getOwnPropertyDescriptors', 'ownKeys', 'templateUrl']);
export const WORD = /[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;
const NAME_OR_DOTTED = /^[\p{ID_Continue}$.[\]]{1,200}$/u;
const NUMERIC_OPERATOR = /^([-*/%&|^]|\*\*|<<|>>>?)$/;

export function mentionProperty({ found }: Place, name: string): void {
  found.names.add(REFLECTION.has(name) ? ANY : name);
}

/** A function that is defined under the name of a reflective one is a trap or a stand-in, and lists nothing by that. */
export function mentionKey(place: Place, name: string, node: Node): void {
  const value = node.type === 'Property' ? unwrap(node.value) : undefined;
  if (!value || !isFunction(value)) return mentionProperty(place, name);
  place.found.names.add(name);
  noteTrap(place.file, name, value);
}

/** A string mentions a name if it is one, or if it is a template or a binding expression that holds one. */
export function mentionText({ found }: Place, text: string): void {
  if (!NAME_OR_DOTTED.test(text) && !/<[a-z]|\{\{|\$\{|\w\(/i.test(text)) return;
  for (const [word] of text.matchAll(WORD)) found.names.add(word);
}

/** `'get' + name` may become any name that starts with `get`. */
export function mentionBuiltText({ found }: Place, text: string): void {
  const [, start, end] = /^([\w$]*)\*(?:[\w$*]*\*)?([\w$]*)$/.exec(text) ?? [];
  if (start) found.names.add(`${start}*`);
  else if (end) found.names.add(`*${end}`);
  else if (/^\*{2,}$/.test(text)) found.names.add(JOINS_TEXT);
  else if (NAME_OR_DOTTED.test(text)) for (const [word] of text.matchAll(WORD)) found.names.add(word);
}

/** The runners' `toHaveProperty` reads along a path, which may be put together or kept in a variable. */
export function mentionPropertyPath(
  { file, found }: Place,
  node: CallExpression | NewExpression,
  scope: Scope,
): void {
  const [path] = node.arguments;
  if (
    !path ||
    !/^(toHaveProperty|(\w*[nN]ested)?[pP]roperty(Val)?)$/.test(chainOf(node.callee).path.at(-1) ?? '')
  )
    return;
  const text = textOf(path, scope, file);
  for (const [word] of text.matchAll(WORD)) found.names.add(word);
  if (text.includes(ANY)) found.names.add(READS_BY_KEY);
}

/** A key in a variable was written as a string somewhere, and so is mentioned there, unless code converts it. */
export function mentionComputed(place: Place, node: MemberExpression, called: boolean, scope: Scope): void {
  const constantOf = (each: Node): Node => {
    if (each.type !== 'Identifier') return each;
    const local = scope.find(each.name);
    return unwrap((local ? local.constant : place.file.constant(each.name)) ?? each);
  };
  const receiver = constantOf(unwrap(node.object));
  const key = constantOf(unwrap(node.property));
  if (receiver.type === 'ArrayExpression' || dottedName(key).startsWith('Symbol.')) return;
  if (receiver.type === 'ObjectExpression' && !called && !hasPrototype(receiver)) return;
  const text = textOf(node.property, scope, place.file);
  if (!text.includes(ANY)) return void place.found.names.add(text);
  const arithmetic = key.type === 'BinaryExpression' && (key.operator !== '+' || isNumber(key.right));
  if (arithmetic || isNumber(key) || isCounter(key, scope) || key.type === 'UpdateExpression') return;
  const instance =
    receiver.type === 'ThisExpression' ||
    (receiver.type === 'NewExpression' && !isPlainProxy(receiver, scope));
  if (!called && !instance) return void place.found.names.add(READS_BY_KEY);
  const name = dottedName(node.object);
  if (!scope.find(name) && place.file.imports.has(name)) place.found.indexed.add(name);
  else place.found.names.add(ANY);
}

/** A spy that is kept in a variable can be called directly. */
export function mentionSpied({ found }: Place, value: Node): void {
  const spies = value.type === 'CallExpression' && dottedName(value.callee).endsWith('.spyOn');
  const name = spies ? stringOf(value.arguments[1]) : undefined;
  if (name) found.names.add(name);
}

/** A proxy of an array or of an empty object has no methods of the workspace's. */
function isPlainProxy({ callee, arguments: [wrapped] }: NewExpression, scope: Scope): boolean {
  const constant = wrapped && scope.find(dottedName(wrapped))?.constant;
  return dottedName(callee) === 'Proxy' && isPlain(constant ?? wrapped);
}

function isPlain(wrapped: Node | undefined): boolean {
  const node = wrapped && unwrap(wrapped);
  if (node?.type === 'ConditionalExpression') return isPlain(node.consequent) && isPlain(node.alternate);
  return (
    node?.type === 'ArrayExpression' || (node?.type === 'ObjectExpression' && node.properties.length === 0)
  );
}

function hasPrototype({ properties }: Extract<Node, { type: 'ObjectExpression' }>): boolean {
  return properties.some((each) => each.type === 'Property' && dottedName(each.key) === '__proto__');
}

/** A length, or a local variable that is declared as a number, or that has been given nothing else. */
function isCounter(key: Node, scope: Scope): boolean {
  if (chainOf(key).path.at(-1) === 'length') return true;
  const local = key.type === 'Identifier' ? scope.find(key.name) : undefined;
  if (local?.annotation?.type === 'TSTypeAnnotation')
    return local.annotation.typeAnnotation.type === 'TSNumberKeyword';
  const isNumeric = (node: Node): boolean =>
    isNumber(node) || (node.type === 'BinaryExpression' && NUMERIC_OPERATOR.test(node.operator));
  return (
    local !== undefined && local.sources.length > 0 && local.sources.every(({ node }) => isNumeric(node))
  );
}

function isNumber(node: Node): boolean {
  return node.type === 'Literal' && typeof node.value === 'number';
}

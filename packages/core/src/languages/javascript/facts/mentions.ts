import type { MemberExpression, Node } from 'oxc-parser';
import type { Place } from './findings';
import { ANY, textOf } from './paths';
import type { Scope } from './scope';
import { dottedName, stringOf, unwrap } from './syntax';

/** Methods are not enumerable, so only these can find their names. */
const REFLECTION = new Set(['getOwnPropertyNames', 'getOwnPropertyDescriptors', 'ownKeys', 'templateUrl']);
const WORD = /[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;
const NAME_OR_DOTTED = /^[\p{ID_Continue}$.]{1,80}$/u;

export function mentionProperty({ found }: Place, name: string): void {
  found.names.add(REFLECTION.has(name) ? ANY : name);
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
  else if (NAME_OR_DOTTED.test(text)) found.names.add(text);
}

/** A key in a variable was written as a string somewhere, and so is mentioned there. A built key may be anything. */
export function mentionComputed(place: Place, node: MemberExpression, called: boolean, scope: Scope): void {
  const constantOf = (each: Node): Node => {
    if (each.type !== 'Identifier') return each;
    const local = scope.find(each.name);
    return unwrap((local ? local.constant : place.file.constant(each.name)) ?? each);
  };
  const receiver = constantOf(unwrap(node.object));
  const key = constantOf(unwrap(node.property));
  if (receiver.type === 'ArrayExpression' || dottedName(key).startsWith('Symbol.')) return;
  if (receiver.type === 'ObjectExpression' && !called) return;
  const text = textOf(node.property, scope, place.file);
  if (!text.includes(ANY)) return void place.found.names.add(text);
  const arithmetic = key.type === 'BinaryExpression' && (key.operator !== '+' || isNumber(key.right));
  if (arithmetic || isNumber(key) || key.type === 'UpdateExpression') return;
  const instance = receiver.type === 'ThisExpression' || receiver.type === 'NewExpression';
  if (called || instance) place.found.names.add(ANY);
}

/** A spy that is kept in a variable can be called directly. */
export function mentionSpied({ found }: Place, value: Node): void {
  const spies = value.type === 'CallExpression' && dottedName(value.callee).endsWith('.spyOn');
  const name = spies ? stringOf(value.arguments[1]) : undefined;
  if (name) found.names.add(name);
}

function isNumber(node: Node): boolean {
  return node.type === 'Literal' && typeof node.value === 'number';
}

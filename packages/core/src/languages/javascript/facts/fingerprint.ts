import type { MethodDefinition, Node } from 'oxc-parser';
import { asserted, type FunctionNode, isDecorated, isErased, isFunction, keyName } from './syntax';

/**
 * - `runtime`: what is left when types are erased.
 * - `loading`: the same, without what runs only later.
 * - `typed`: everything.
 * - `signature`: everything but the bodies that have a return type.
 */
export type Aspect = 'runtime' | 'loading' | 'typed' | 'signature';

const LAYOUT = new Set(['start', 'end', 'range', 'shorthand']);
const TYPES = new Set([
  ...['typeAnnotation', 'typeParameters', 'typeArguments', 'returnType', 'superTypeArguments'],
  ...['accessibility', 'readonly', 'override', 'definite', 'abstract', 'implements'],
]);

interface Omissions {
  /** These nodes count only as being there. */
  readonly omit?: ReadonlySet<Node> | undefined;
  /** With this, each function counts without its body, and is handed over so that the caller can print that. */
  readonly onFunction?: (node: FunctionNode) => void;
  /** Hears of each node that counts, which spares the caller a walk of its own. */
  readonly onNode?: (node: Node) => void;
}

/** A 64-bit hash of syntax that ignores comments and layout. */
export function fingerprint(
  parts: readonly (Node | string)[],
  aspect: Aspect,
  { omit, onFunction, onNode }: Omissions = {},
): string {
  const erases = aspect === 'runtime' || aspect === 'loading';
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;

  function mix(code: number): void {
    low = Math.imul(low ^ code, 0x01000193);
    low ^= low >>> 15;
    high = Math.imul(((high << 13) | (high >>> 19)) + code, 0x85ebca6b);
  }

  function text(value: string): void {
    mix(value.length);
    for (let index = 0; index < value.length; index++) mix(value.charCodeAt(index));
  }

  function feed(value: unknown): void {
    if (Array.isArray(value)) {
      for (const item of value) feed(item);
      mix(-1);
    } else if (typeof value !== 'object' || value === null) text(String(value));
    else node(value as Node);
  }

  /** Decorator metadata turns the annotations of a decorated declaration into values. */
  function metadata(member: Node): void {
    if (member.type === 'MethodDefinition') {
      text(fingerprint([...member.value.params, member.value.returnType ?? ''], 'typed'));
    } else if ('typeAnnotation' in member && member.typeAnnotation) {
      text(fingerprint([member.typeAnnotation], 'typed'));
    }
  }

  function node(current: Node): void {
    if (current.type === 'Literal') return text(spellingOf(current));
    // `{ __proto__ }` makes a property, whereas `{ __proto__: value }` sets the prototype.
    if (current.type === 'Property' && current.shorthand && keyName(current.key, false) === '__proto__')
      mix(-4);
    if (current.type === 'JSXText') {
      const visible = current.value.replace(/^[ \t]*[\r\n][ \t\r\n]*|[ \t]*[\r\n][ \t\r\n]*$/g, '');
      return visible ? text(visible.replace(/[ \t]*[\r\n][ \t\r\n]*/g, ' ')) : undefined;
    }
    if (erases) {
      const inner = asserted(current);
      if (inner) return node(inner);
      if (isErased(current)) return;
      if (aspect === 'loading' && isFunction(current)) return mix(-2);
      if (aspect === 'loading' && runsLater(current)) return;
      if (isDecorated(current)) metadata(constructorOf(current) ?? current);
      for (const source of indirectMetadata(current)) text(fingerprint([source], 'typed'));
    }
    if (omit?.has(current)) return mix(-2);
    onNode?.(current);
    let skipsBody = false;
    if (isFunction(current)) {
      onFunction?.(current);
      skipsBody = onFunction !== undefined || (aspect === 'signature' && Boolean(current.returnType));
    }
    for (const key in current) {
      const value = (current as unknown as Record<string, unknown>)[key];
      if (value === null || value === false || value === undefined || LAYOUT.has(key)) continue;
      // Whether an arrow has braces belongs to its body.
      if (skipsBody && (key === 'body' || key === 'expression')) continue;
      if (
        erases &&
        (TYPES.has(key) || (key === 'optional' && !('callee' in current || 'object' in current)))
      ) {
        continue;
      }
      mix(key.length + (key.charCodeAt(0) << 8) + (key.charCodeAt(key.length - 1) << 16));
      feed(value);
    }
    mix(-3);
  }

  for (const part of parts) feed(part);
  return (low >>> 0).toString(36) + (high >>> 0).toString(36);
}

/** One text for all the ways to write a value, and another for every other value. */
function spellingOf(literal: Extract<Node, { type: 'Literal' }>): string {
  if ('regex' in literal || 'bigint' in literal) return `/${literal.raw}`;
  return typeof literal.value === 'string' ? JSON.stringify(literal.value) : String(literal.value);
}

/** Metadata also records the bound of a type parameter, and for a getter the type that its setter takes. */
function indirectMetadata(node: Node): Node[] {
  if (node.type !== 'ClassDeclaration' && node.type !== 'ClassExpression') return [];
  const members = node.body.body;
  if (!isDecorated(node) && !members.some(isDecorated)) return [];
  const methods = members.filter((member): member is MethodDefinition => member.type === 'MethodDefinition');
  const generics = [node, ...methods.filter(isDecorated).map(({ value }) => value)];
  const bounds = generics.flatMap(({ typeParameters }) => typeParameters?.params ?? []);
  const hasGetter = methods.some((method) => method.kind === 'get' && isDecorated(method));
  const setters = hasGetter ? methods.filter(({ kind }) => kind === 'set') : [];
  return [
    ...bounds.flatMap(({ constraint }) => constraint ?? []),
    ...setters.flatMap(({ value }) => value.params),
  ];
}

function constructorOf(node: Node): Node | undefined {
  if (node.type !== 'ClassDeclaration' && node.type !== 'ClassExpression') return undefined;
  return node.body.body.find(
    (member) => member.type === 'MethodDefinition' && member.kind === 'constructor' && member.value.body,
  );
}

function runsLater(node: Node): boolean {
  const later = node.type === 'MethodDefinition' || (node.type === 'PropertyDefinition' && !node.static);
  return later && !node.computed && !isDecorated(node);
}

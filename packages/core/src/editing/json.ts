import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  stripComments,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import { appendItem, removeItem, type List, type Span } from './list';

// jsonc-parser's own `modify` lays out the neighbouring lines anew, which a later removal cannot undo.

export type JsonPath = readonly (string | number)[];

/** Undefined for a path that is absent, and for text that is not JSON with comments. */
export function valueAt(text: string, path: JsonPath): unknown {
  const node = nodeAt(text, path);
  return node && getNodeValue(node);
}

/** Adds a property that is absent, with the objects that lead to it. */
export function addProperty(text: string, path: JsonPath, value: unknown): string {
  const [parentPath, key] = [path.slice(0, -1), String(path.at(-1))];
  const parent = nodeAt(text, parentPath);
  if (parent) return appendItem(text, listOf(parent), `${JSON.stringify(key)}: ${inline(value)}`);
  if (parentPath.length === 0) throw new SyntaxError('It is not valid JSON');
  return addProperty(text, parentPath, { [key]: value });
}

/** Appends to an array, which is created if it is absent. */
export function addElement(text: string, path: JsonPath, value: unknown): string {
  const array = nodeAt(text, path);
  return array ? appendItem(text, listOf(array), inline(value)) : addProperty(text, path, [value]);
}

/** Removes a property or an element. */
export function removeValue(text: string, path: JsonPath): string {
  const node = nodeAt(text, path);
  const item = node?.parent?.type === 'property' ? node.parent : node;
  return item?.parent ? removeItem(text, listOf(item.parent), spanOf(item)) : text;
}

export function holdsComment(text: string, path: JsonPath): boolean {
  const node = nodeAt(text, path);
  const source = node ? text.slice(node.offset, node.offset + node.length) : '';
  return stripComments(source, ' ') !== source;
}

/** Removes the containers on a path that hold nothing, not even a comment, innermost first. */
export function removeEmpty(text: string, path: JsonPath): string {
  const isEmpty = path.length > 0 && nodeAt(text, path)?.children?.length === 0 && !holdsComment(text, path);
  return isEmpty ? removeEmpty(removeValue(text, path), path.slice(0, -1)) : text;
}

function nodeAt(text: string, path: JsonPath): Node | undefined {
  const errors: ParseError[] = [];
  // A space keeps the offsets that a byte-order mark would take up.
  const root = parseTree(text.replace(/^\uFEFF/, ' '), errors, { allowTrailingComma: true });
  return root && errors.length === 0 ? findNodeAtLocation(root, [...path]) : undefined;
}

function spanOf({ offset, length }: Node): Span {
  return { start: offset, end: offset + length };
}

function listOf(node: Node): List {
  return { ...spanOf(node), items: (node.children ?? []).map(spanOf) };
}

/** JSON on one line, spaced as people write it. */
function inline(value: unknown): string {
  return JSON.stringify(value, null, 1)
    .replace(/(?<=\[)\n *|\n *(?=\])/g, '')
    .replace(/\n */g, ' ');
}

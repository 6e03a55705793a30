// A YAML library writes a whole document in its own layout. These edits use it to find places, and change only those.
import { isDeepStrictEqual } from 'node:util';
import { isMap, isNode, isScalar, parseDocument, stringify, type Pair, type YAMLMap } from 'yaml';
import { insertAt, lineBreakOf, prependItem, removeItem, splice, type List, type Span } from './list';

/** It follows a key that was added only to lead to the value, and so goes with it. */
const MARK = ' # added by nx-impact';

/** Adds a value that is absent, with the maps that lead to it. Throws a `SyntaxError` where it cannot. */
export function addYamlValue(text: string, path: readonly string[], value: object): string {
  const { pairs, holder } = follow(text, path);
  const missing = path.slice(pairs.length);
  const parent = pairs.at(-1);
  const isBlank = holder === null || (isScalar(holder) && holder.source === '');
  if (!isMap(holder) && !isBlank)
    throw new SyntaxError(`${path.slice(0, pairs.length).join('.') || 'it'} is not a map`);

  let edited: string;
  if (isMap(holder) && holder.flow) {
    const nested = missing.reduceRight((inner, key) => ({ [key]: inner }), value);
    edited = prependItem(text, listOf(holder), JSON.stringify(nested).slice(1, -1));
  } else {
    const step = Number(/^[^\s#].*\r?\n( +)[^\s#]/m.exec(text)?.[1]?.length ?? 2);
    const [sibling] = isMap(holder) ? holder.items : [];
    const belowParent = parent ? columnOf(text, spanOf(parent).start) + step : 0;
    const indent = sibling ? columnOf(text, spanOf(sibling).start) : belowParent;
    const keys = missing.map(
      (key, depth) => `${' '.repeat(depth * step)}${key}:${depth < missing.length - 1 ? MARK : ''}`,
    );
    const fields = stringify(value, { lineWidth: 0 }).trimEnd().split('\n');
    const lines = [...keys, ...fields.map((field) => ' '.repeat(missing.length * step) + field)];
    const at = parent ? endOfLine(text, spanOf(parent).start) : text.replace(/\r?\n$/, '').length;
    edited = insertAt(text, at, lines.map((line) => lineBreakOf(text) + ' '.repeat(indent) + line).join(''));
  }
  const added = follow(edited, path).holder;
  if (!isNode(added) || !isDeepStrictEqual(added.toJSON(), value))
    throw new SyntaxError('its layout is unusual');
  return edited;
}

/** Removes a value, and those of the keys above it that `addYamlValue` added and that hold nothing else. */
export function removeYamlValue(text: string, path: readonly string[]): string {
  if (follow(text, path).pairs.length < path.length) return text;
  let edited = removePair(text, path);
  for (let length = path.length - 1; length > 0; length--) {
    const { pairs, maps, holder } = follow(edited, path.slice(0, length));
    const [pair, map] = [pairs.at(-1), maps.at(-1)];
    if (!pair || !map) break;
    const { start } = spanOf(pair);
    const end = endOfLine(edited, start);
    const isMarked = edited.slice(start, end).endsWith(MARK);
    // Between braces there is no room for a mark, but few people quote a key there.
    const wasAdded = map.flow ? edited[start] === '"' : isMarked;
    const isEmpty = !isMap(holder) || holder.items.length === 0;
    if (wasAdded && isEmpty) edited = removePair(edited, path.slice(0, length));
    else if (isMarked) edited = splice(edited, { start: end - MARK.length, end }, '');
  }
  return edited;
}

function removePair(text: string, path: readonly string[]): string {
  const { pairs, maps } = follow(text, path);
  const [pair, map] = [pairs.at(-1), maps.at(-1)];
  if (!pair || !map) return text;
  const span = spanOf(pair);
  if (map.flow) return removeItem(text, listOf(map), span);
  // Its lines go with the line break before them, as they came.
  const start = text.slice(0, span.start).replace(/(\r?\n)? *$/, '').length;
  return splice(text, { start, end: endOfLine(text, span.end) }, '');
}

/** The pairs along as much of the path as there is, the maps that hold them, and the value of the last one. */
function follow(text: string, path: readonly string[]) {
  const document = parseDocument(text);
  const [error] = document.errors;
  if (error) throw new SyntaxError(error.message.split('\n')[0]);
  const pairs: Pair[] = [];
  const maps: YAMLMap[] = [];
  let holder: unknown = document.contents;
  for (const name of path) {
    if (!isMap(holder)) break;
    const pair: Pair | undefined = holder.items.find(({ key }) => isScalar(key) && key.value === name);
    if (!pair) break;
    pairs.push(pair);
    maps.push(holder);
    holder = pair.value;
  }
  return { pairs, maps, holder };
}

/** From the key to the last character of the value, without the comments that follow. */
function spanOf({ key, value }: Pair): Span {
  const [start = 0, keyEnd = 0] = (isNode(key) && key.range) || [];
  const last = isMap(value) && !value.flow ? value.items.at(-1) : undefined;
  if (last) return { start, end: spanOf(last).end };
  const [valueStart = 0, valueEnd = 0] = (isNode(value) && value.range) || [];
  // The range of a list or of a block of text takes in its last line break.
  const endsWithBreak =
    isNode(value) && (isScalar(value) ? value.type?.startsWith('BLOCK') : !('flow' in value && value.flow));
  return { start, end: valueEnd > valueStart ? valueEnd - Number(Boolean(endsWithBreak)) : keyEnd };
}

function listOf({ range, items }: YAMLMap): List {
  const [start = 0, end = 0] = range ?? [];
  return { start, end, items: items.map(spanOf) };
}

function columnOf(text: string, offset: number): number {
  return text.slice(text.lastIndexOf('\n', offset) + 1, offset).replace('\uFEFF', '').length;
}

function endOfLine(text: string, offset: number): number {
  const lineFeed = text.indexOf('\n', offset);
  if (lineFeed < 0) return text.length;
  return text[lineFeed - 1] === '\r' ? lineFeed - 1 : lineFeed;
}

/** Offsets in UTF-16 units. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** An array or object literal, from its opening bracket to just past its closing one. */
export interface List extends Span {
  readonly items: readonly Span[];
}

export function splice(text: string, { start, end }: Span, replacement: string): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

export function insertAt(text: string, offset: number, addition: string): string {
  return splice(text, { start: offset, end: offset }, addition);
}

export function lineBreakOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

/** Adds an item in the layout of its neighbours, and changes nothing else, so `removeItem` can undo it. */
export function prependItem(text: string, list: List, item: string): string {
  const [first] = list.items;
  if (!first) return insertAt(text, list.start + 1, text[list.start] === '{' ? ` ${item} ` : item);
  const indent = indentBefore(text, first.start);
  const restOfLine = /^[ \t]*(\/\/.*)?(?=\r?\n)/.exec(text.slice(list.start + 1));
  // A comment above the first item stays with that item.
  return indent === undefined || !restOfLine
    ? insertAt(text, first.start, `${item}, `)
    : insertAt(text, list.start + 1 + restOfLine[0].length, `${lineBreakOf(text)}${indent}${item},`);
}

export function appendItem(text: string, list: List, item: string): string {
  const last = list.items.at(-1);
  if (!last) return prependItem(text, list, item);
  const indent = indentBefore(text, last.start);
  const restOfLine = /^(,?)[ \t]*(\/\/.*)?(?=\r?\n)/.exec(text.slice(last.end));
  if (indent === undefined || !restOfLine) return insertAt(text, last.end, `, ${item}`);
  const [rest, comma] = restOfLine;
  const added = insertAt(text, last.end + rest.length, `${lineBreakOf(text)}${indent}${item}${comma}`);
  return comma ? added : insertAt(added, last.end, ',');
}

/** Takes out an item with one comma, and its line if nothing else is on it. Comments stay. */
export function removeItem(text: string, list: List, item: Span): string {
  // This is how `prependItem` fills an empty list, whose own spacing or comments then follow the item.
  const padding = text[list.start] === '{' ? ' ' : '';
  const filling = { start: list.start + 1, end: item.end + padding.length };
  const isFilling =
    text.slice(filling.start, filling.end) === padding + text.slice(item.start, item.end) + padding;
  if (list.items.length === 1 && isFilling && commaAfter(text, item) === undefined)
    return splice(text, filling, '');

  const previous = list.items.findLast(({ end }) => end <= item.start);
  const ownComma = commaAfter(text, item);
  const rest = ownComma === undefined ? text : splice(text, { start: ownComma, end: ownComma + 1 }, '');
  const removed = splice(rest, withSpacing(rest, item), '');
  const earlierComma = previous && ownComma === undefined ? commaAfter(text, previous) : undefined;
  if (earlierComma !== undefined) return splice(removed, { start: earlierComma, end: earlierComma + 1 }, '');
  const inside = { start: list.start + 1, end: list.end - 1 - (text.length - removed.length) };
  return removed.slice(inside.start, inside.end).trim() ? removed : splice(removed, inside, '');
}

/** Widens a span to the line break before it when it is alone on its lines, or else to one adjoining space. */
function withSpacing(text: string, { start, end }: Span): Span {
  const before = /\r?\n[ \t]*$/.exec(text.slice(0, start));
  if (before && /^[ \t]*(\r?\n|$)/.test(text.slice(end))) return { start: before.index, end };
  if (!before && text[start - 1] === ' ') return { start: start - 1, end };
  return { start, end: text[end] === ' ' ? end + 1 : end };
}

function commaAfter(text: string, item: Span): number | undefined {
  const gap = /^(?:\s|\/\/.*\r?\n|\/\*(?:(?!\*\/)[^])*\*\/)*,/.exec(text.slice(item.end));
  return gap ? item.end + gap[0].length - 1 : undefined;
}

/** Undefined when something precedes the offset on its line. */
function indentBefore(text: string, offset: number): string | undefined {
  const before = text.slice(text.lastIndexOf('\n', offset - 1) + 1, offset);
  return before.trim() ? undefined : before;
}

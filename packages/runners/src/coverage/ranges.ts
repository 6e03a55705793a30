// V8's providers merge the ranges of all tests before they derive functions and branches, so ranges are what is carried.
import type { Profiler } from 'node:inspector';
import type { Anchor, Outline } from './outline';

type Functions = readonly Profiler.FunctionCoverage[];
type PackedRange = readonly [start: Anchor, end: Anchor, count: number];
/** `body` is the key of the function's body if it was entered. */
type PackedFunction = readonly [name: string, isBlockCoverage: 0 | 1, body: string, ...ranges: PackedRange[]];

export type PackedRanges = readonly PackedFunction[];

/** The keys of the places in the wrapper that a runner puts around the code. */
const BEFORE = '<';
const AFTER = '>';

/** `offset` is the length of the wrapper before the code. Undefined if a range has no place in the outline. */
export function packRanges(outline: Outline, functions: Functions, offset: number): PackedRanges | undefined {
  const { length } = outline.code;
  const packed: PackedFunction[] = [];
  for (const { functionName, isBlockCoverage, ranges } of functions) {
    const spans = ranges.map(({ startOffset, endOffset, count }) => ({
      start: startOffset - offset,
      end: endOffset - offset,
      count,
    }));
    const anchored = spans.flatMap(({ start, end, count }): PackedRange[] => {
      const isWrapper = start < 0 || (start === 0 && end >= length);
      const from = isWrapper ? ([BEFORE, start] as const) : anchorIn(outline, start, 'start');
      const to = end <= 0 && length > 0 ? ([BEFORE, end] as const) : anchorIn(outline, end, 'end');
      return from && to ? [[from, to, count]] : [];
    });
    const [whole] = spans;
    if (!whole || anchored.length < spans.length) return undefined;
    const wasEntered = spans.some(({ count }) => count > 0) && anchored[0]?.[0][0] !== BEFORE;
    // The initializers of a class have no body, and stand in the own text of what encloses them.
    const around = wasEntered ? outline.regionsAt(whole.end - 1) : [];
    const body = around.slice(1).find(({ start, end }) => start > whole.start && end === whole.end);
    packed.push([functionName, isBlockCoverage ? 1 : 0, body?.key ?? '', ...anchored]);
  }
  return packed;
}

/** Undefined if the text of a function that was entered has changed. */
export function unpackRanges(outline: Outline, packed: PackedRanges, offset: number): Functions | undefined {
  const functions: Profiler.FunctionCoverage[] = [];
  for (const [functionName, isBlockCoverage, body, ...anchored] of packed) {
    if (body && !outline.has(body)) return undefined;
    const isLostDeclaration = anchored.every(([[key], , count]) => count === 0 && outline.hasLost(key));
    if (isLostDeclaration) continue;
    const ranges = anchored.flatMap(([from, to, count]) => {
      const [start, end] = [offsetIn(outline, from), offsetIn(outline, to)];
      const isFound = start !== undefined && end !== undefined && start <= end;
      return isFound ? [{ startOffset: start + offset, endOffset: end + offset, count }] : [];
    });
    if (ranges.length < anchored.length) return undefined;
    functions.push({ functionName, ranges, isBlockCoverage: isBlockCoverage === 1 });
  }
  return functions;
}

function anchorIn(outline: Outline, offset: number, edge: 'start' | 'end'): Anchor | undefined {
  const beyond = offset - outline.code.length;
  return beyond >= 0 ? [AFTER, beyond] : outline.anchorOf(offset, edge);
}

function offsetIn(outline: Outline, anchor: Anchor): number | undefined {
  const [key, distance] = anchor;
  if (key === BEFORE) return distance;
  return key === AFTER ? outline.code.length + distance : outline.offsetOf(anchor);
}

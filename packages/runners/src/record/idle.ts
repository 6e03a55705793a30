// Turns V8's counts for one script into the stretches of its text in which nothing ran.
import type { Profiler } from 'node:inspector';
import { countBelow } from '@nx-impact/core/model';

interface Range {
  readonly start: number;
  readonly end: number;
  readonly ran: boolean;
}

/** These span a class's fields, and with them whatever stands between the fields. */
const INITIALIZER = /^<\w+_initializer>$/;
const INSTANCE_INITIALIZER = '<instance_members_initializer>';

/** `offset` is the length of what stood before `code` in the script. The result is that of `ScriptRun.idle`. */
export function idleRanges(
  functions: readonly Profiler.FunctionCoverage[],
  code: string,
  offset = 0,
): number[] {
  const lineStarts = [0];
  for (let at = code.indexOf('\n'); at >= 0; at = code.indexOf('\n', at + 1)) lineStarts.push(at + 1);

  const ranges = rangesOf(functions).map(({ start, end, ran }) => ({
    start: Math.min(Math.max(start - offset, 0), code.length),
    end: Math.min(Math.max(end - offset, 0), code.length),
    ran,
  }));
  return edgesOfIdle(ranges, code.length).flatMap((edge) => {
    const line = countBelow(lineStarts, edge + 1);
    return [line, edge - (lineStarts[line - 1] ?? 0)];
  });
}

/** Outer ranges come first. Of two equal ones, that which ran comes last. */
function rangesOf(functions: readonly Profiler.FunctionCoverage[]): Range[] {
  const ranges = functions.flatMap(({ functionName, ranges: [first] }): Range[] => {
    if (!first) return [];
    const { startOffset: start, endOffset: end, count } = first;
    if (!INITIALIZER.test(functionName)) return [{ start, end, ran: count > 0 }];
    // One that ran must not hide the idle members between its fields. An idle one may span a class that was evaluated.
    return count > 0 && functionName !== INSTANCE_INITIALIZER
      ? []
      : [{ start: start + 1, end, ran: count > 0 }];
  });
  return ranges.sort((a, b) => b.end - b.start - (a.end - a.start) || Number(a.ran) - Number(b.ran));
}

/**
 * The innermost function decides: a closure may run while the function that made it does not. V8 lists every function
 * that ran, so text in no range is idle, as when the script was evaluated before the last take.
 */
function edgesOfIdle(ranges: readonly Range[], length: number): number[] {
  // The byte past the end counts as having run, which closes the last stretch.
  const ran = Buffer.alloc(length + 1).fill(1, length);
  for (const range of ranges) ran.fill(Number(range.ran), range.start, range.end);
  const edges: number[] = [];
  for (let start = ran.indexOf(0); start >= 0;) {
    const end = ran.indexOf(1, start);
    edges.push(start, end);
    start = ran.indexOf(0, end);
  }
  return edges;
}

// After it has made a module's source map, Vite's dev server rewrites the imports. Lines keep their numbers, but what
// follows an import on its line is no longer at the column that the map has.
import type { Profiler } from 'node:inspector';

const REWRITTEN = /\bimport\b|\bfrom\s*["']|__vite__/;

export function differsOnlyInImports(served: string, source: string): boolean {
  const lines = source.split('\n');
  const servedLines = served.split('\n');
  // An import that spans several lines may be put on its first, which leaves the others empty.
  const isSame = (line: string, index: number) =>
    line === lines[index] || REWRITTEN.test(line) || /^[\s;]*$/.test(line);
  return servedLines.length === lines.length && servedLines.every(isSame);
}

/** The counts, with each function that starts or ends at such a column taken to have run. */
export function withoutShiftedFunctions(
  functions: readonly Profiler.FunctionCoverage[],
  code: string,
): Profiler.FunctionCoverage[] {
  const isShifted = (offset: number) =>
    REWRITTEN.test(code.slice(code.lastIndexOf('\n', offset - 1) + 1, offset));
  return functions.map((entry) => ({
    ...entry,
    ranges: entry.ranges.map((range) =>
      isShifted(range.startOffset) || isShifted(range.endOffset) ? { ...range, count: 1 } : range,
    ),
  }));
}

// Before Vitest 5, the map of a module that Istanbul instrumented is applied twice, and leads to the wrong places.
// Istanbul's own counts tell which functions ran, and the map that it was given is right.
import type { Counts } from '../../coverage';
import type { SourceMap } from '../../record';

interface Position {
  readonly line: number;
  readonly column: number;
}

export interface InstrumentedFile extends Counts {
  readonly fnMap: Readonly<
    Record<string, { readonly loc: { readonly start: Position; readonly end: Position } }>
  >;
  readonly inputSourceMap?: SourceMap;
}

export function isInstrumented(code: string): boolean {
  return /\bfunction cov_\w+\(\)/.test(code);
}

/** As `ScriptRun.idle`, in the text that was instrumented. */
export function idleBodies({ fnMap, f }: InstrumentedFile): number[] {
  const bodies = Object.entries(fnMap).map(([id, { loc }]) => ({ ...loc, ran: f[id] !== 0 }));
  const contains = (outer: (typeof bodies)[number], inner: (typeof bodies)[number]) =>
    outer !== inner && compare(outer.start, inner.start) <= 0 && compare(inner.end, outer.end) <= 0;
  const entered = bodies.filter(({ ran }) => ran);
  const idle = bodies.filter((body) => !body.ran && !entered.some((other) => contains(body, other)));
  return idle
    .filter((body) => !idle.some((other) => contains(other, body)))
    .sort((a, b) => compare(a.start, b.start))
    .flatMap(({ start, end }) => [start.line, start.column, end.line, end.column]);
}

function compare(a: Position, b: Position): number {
  return a.line - b.line || a.column - b.column;
}

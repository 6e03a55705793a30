/** A failing assertion comes after the lines that set it up. */
const LINES_BEFORE = 20;
const LINES_AFTER = 5;

/** The numbered lines around those that a trace names, with a mark on each of those and in each gap. */
export function linesAround(source: string, named: readonly number[]): string {
  const all = source.split('\n');
  const shown = new Set<number>();
  for (const line of named) {
    const last = Math.min(all.length, line + LINES_AFTER);
    for (let near = Math.max(1, line - LINES_BEFORE); near <= last; near++) shown.add(near);
  }
  const marked = new Set(named);
  return [...shown]
    .sort((a, b) => a - b)
    .flatMap((line) => [
      ...(line > 1 && !shown.has(line - 1) ? ['  …'] : []),
      `${marked.has(line) ? '>' : ' '} ${line} | ${all[line - 1]}`,
    ])
    .join('\n');
}

import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { decode } from '@jridgewell/sourcemap-codec';
import type { Observation, Script, TaskTrace } from '@nx-impact/core/model';

/**
 * A trace by the first word of each test file's name. A function whose body has a string that ends in `in NAME` is among
 * `ran`, unless the trace shows that string to be idle.
 */
export function describeTrace(root: string, trace: TaskTrace) {
  const describe = (seen: Observation) => {
    const runs = seen.runs.map(({ script, idle }) => ({ script: trace.scripts[script], idle }));
    const ran = runs.flatMap(({ script, idle }) => marksThatRan(root, script, idle));
    return { ...seen, ran: [...new Set(ran)].sort(), sources: runs.flatMap(({ script }) => script.sources) };
  };
  const files = trace.files.map((file) => [basename(file.file).split('.')[0], describe(file)]);
  return { common: describe(trace.common), files: Object.fromEntries(files) };
}

function marksThatRan(root: string, { sources, mappings, verbatim }: Script, idle: readonly number[]) {
  const compare = (line, column, at) => line + 1 - idle[at] || column - idle[at + 1];
  const isIdle = ([line, column]) =>
    idle.some((_, at) => at % 4 === 0 && compare(line, column, at) >= 0 && compare(line, column, at + 2) < 0);
  const segments = decode(mappings ?? '').flatMap((all, line) => all.map((segment) => [line, ...segment]));

  return sources.flatMap((source, index) => {
    const lines = source ? readFileSync(join(root, source), 'utf8').split('\n') : [];
    return lines.flatMap((text, line) =>
      [...text.matchAll(/'[^']*?\bin (\w+)'/g)].flatMap(({ index: column, 1: name }) => {
        const mapped = segments.filter(
          ([, , ...from]) => `${from.slice(0, 3)}` === `${[index, line, column]}`,
        );
        const places = verbatim ? [[line, column]] : mapped;
        return places.length > 0 && places.every(isIdle) ? [] : [name];
      }),
    );
  });
}

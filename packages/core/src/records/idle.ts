// Compilers move, split and inline code, so the negative is proved: a body did not run only if it has mappings, and
// all of them lie in functions that were never entered.
import { decode } from '@jridgewell/sourcemap-codec';
import type { IdleTest } from '../model/recorded-code';
import { countBelow } from '../model/sorted';
import type { Script, ScriptRun } from '../model/trace';

/** One source's mappings, sorted by their place in it. A place is a line and a column, as one number. */
interface Mappings {
  readonly original: readonly number[];
  readonly generated: readonly number[];
}

const COLUMNS = 2 ** 26;

const placeOf = (line: number, column: number): number => line * COLUMNS + column;

/** What a body counts as, of which a bundle has nothing. `as-elsewhere` is idle if another script shows it to be. */
export type Dropped = 'ran' | 'as-elsewhere' | 'idle';

/** The answer is undefined for such a body. */
type ScriptTest = (...body: Parameters<IdleTest>) => boolean | undefined;

/** Gives, for the evaluations of scripts that one test made, what was idle in each file that they came from. */
export function idleFinder(): (
  runs: readonly ScriptRun[],
  scripts: Record<string, Script>,
  dropped?: Dropped,
) => Map<string, IdleTest> {
  const decoded = new Map<string, readonly Mappings[]>();
  const mappingsOf = (id: string, script: Script): readonly Mappings[] => {
    const known = decoded.get(id) ?? decodeMappings(script);
    decoded.set(id, known);
    return known;
  };

  return (runs, scripts, dropped = 'ran') => {
    const tests = new Map<string, ScriptTest[]>();
    for (const { script: id, idle } of runs) {
      const script = scripts[id];
      if (!script) throw new Error('The trace lacks a script that one of its files ran.');
      const edges = edgesOf(idle);
      script.sources.forEach((source, index) => {
        if (source === null) return;
        const test = script.verbatim
          ? verbatim(edges)
          : mapped(edges, () => mappingsOf(id, script)[index], script);
        tests.set(source, [...(tests.get(source) ?? []), test]);
      });
    }
    const inAll =
      (each: readonly ScriptTest[]): IdleTest =>
      (body, hasFunctions) => {
        if (dropped === 'ran') return each.every((test) => test(body, hasFunctions));
        const answers = each.map((test) => test(body, hasFunctions));
        return !answers.includes(false) && (dropped === 'idle' || answers.includes(true));
      };
    return new Map(Array.from(tests, ([source, each]) => [source, inAll(each)]));
  };
}

/** The starts and the ends of the idle functions, in turn. */
function edgesOf(idle: readonly number[]): number[] {
  const edges: number[] = [];
  for (let index = 0; index < idle.length; index += 2)
    edges.push(placeOf(idle[index] ?? 0, idle[index + 1] ?? 0));
  return edges;
}

/** The number of the idle function that holds a place, or undefined. */
function holderOf(edges: readonly number[], place: number): number | undefined {
  const passed = countBelow(edges, place + 1);
  return passed % 2 === 1 ? passed : undefined;
}

/** The function's head has to be idle too, or `() => () => x` would be taken for the function that it returns. */
function verbatim(edges: readonly number[]): IdleTest {
  return ([line, column, endLine, endColumn]) => {
    const holder = holderOf(edges, placeOf(line, column) - 1);
    return holder !== undefined && holder === holderOf(edges, placeOf(endLine, endColumn) - 1);
  };
}

function mapped(
  edges: readonly number[],
  mappings: () => Mappings | undefined,
  { bundled, mappings: encoded }: Script,
): ScriptTest {
  return ([line, column, endLine, endColumn], hasFunctions) => {
    const { original = [], generated = [] } = (edges.length > 0 && mappings()) || {};
    const [start, end] = [placeOf(line, column), placeOf(endLine, endColumn)];
    const whole = [countBelow(original, start), countBelow(original, end)] as const;
    const inner = [countBelow(original, start + 1), countBelow(original, end - 1)] as const;
    // Compilers map some of the code that they put around a function to its braces. A bundler may inline one token.
    const [from, to] = !bundled && inner[0] < inner[1] ? inner : whole;
    if (from >= to) return bundled && encoded && edges.length > 0 ? undefined : false;
    const holders = new Set<number | undefined>();
    for (let index = from; index < to; index++) {
      const holder = holderOf(edges, generated[index] ?? 0);
      if (holder === undefined) return false;
      holders.add(holder);
    }
    return (
      !hasFunctions ||
      headPlaces(original, whole[0]).some((index) => holders.has(holderOf(edges, generated[index] ?? 0)))
    );
  };
}

/**
 * All the mappings of a body may be those of the functions in it, as in `() => () => x`. So one of the last mappings
 * before the body, which are those of its head, has to lie in the same idle function.
 */
function headPlaces(original: readonly number[], firstOfBody: number): number[] {
  const last = original[firstOfBody - 1];
  const first = last === undefined ? firstOfBody : countBelow(original, last);
  return Array.from({ length: firstOfBody - first }, (_, offset) => first + offset);
}

function decodeMappings({ sources, mappings = '' }: Script): Mappings[] {
  const pairsOf = sources.map((): [original: number, generated: number][] => []);
  decode(mappings).forEach((segments, line) => {
    for (const segment of segments) {
      if (segment.length === 1 || !sources[segment[1]]) continue;
      const [column, source, originalLine, originalColumn] = segment;
      pairsOf[source]?.push([placeOf(originalLine + 1, originalColumn), placeOf(line + 1, column)]);
    }
  });
  return pairsOf.map((pairs) => {
    pairs.sort(([a], [b]) => a - b);
    return {
      original: pairs.map(([original]) => original),
      generated: pairs.map(([, generated]) => generated),
    };
  });
}

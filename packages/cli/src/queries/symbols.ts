import { groupBy } from '@nx-impact/core/model';
import {
  calleesOf,
  impactOf,
  isGuess,
  pathBetween,
  type Reference,
  referencesTo,
} from '@nx-impact/core/query';
import { counted } from '../reports/counted';
import { loadGraph, symbolIn } from './load-graph';
import { printAnswer, section, type Printing } from './print';

export async function impact(text: string, flags: Printing & { depth?: number }): Promise<void> {
  const loaded = await loadGraph();
  printAnswer(
    flags,
    impactOf(loaded.graph, symbolIn(loaded, text), flags.depth),
    ({ symbol, symbols, tests }) => [
      `${symbol}: ${counted(symbols.length, 'dependent')}, ${counted(tests.length, 'test file')}`,
      ...[...groupBy(symbols, ({ depth }) => `Depth ${depth}`)].flatMap(([title, same]) =>
        section(
          title,
          same.map(({ id }) => id),
        ),
      ),
      ...section(
        'Tests',
        tests.map(({ file }) => file),
      ),
    ],
  );
}

export async function refs(text: string, flags: Printing): Promise<void> {
  const loaded = await loadGraph();
  printAnswer(flags, referencesTo(loaded.graph, symbolIn(loaded, text)), ({ symbol, references }) => [
    `${symbol}: ${counted(references.length, 'reference')}`,
    ...references.map((reference) => {
      const { source, file, relation } = reference;
      const user = source === file ? '' : ` in ${source.slice(file.length + 1)}`;
      return `  ${placeOf(reference)}  ${relation}${user}${doubtOf(reference)}`;
    }),
  ]);
}

export async function callees(text: string, flags: Printing): Promise<void> {
  const loaded = await loadGraph();
  printAnswer(flags, calleesOf(loaded.graph, symbolIn(loaded, text)), ({ symbol, calls, unresolved }) => [
    `${symbol}: ${counted(calls.length, 'call')} within the workspace`,
    ...calls.map((call) => `  ${placeOf(call)}  ${call.target}${doubtOf(call)}`),
    ...section(
      'Other calls',
      unresolved.map((call) => `${placeOf(call)}  ${call.name} (${call.reason})`),
    ),
  ]);
}

export async function path(a: string, b: string, flags: Printing): Promise<void> {
  const loaded = await loadGraph();
  const answer = pathBetween(loaded.graph, symbolIn(loaded, a), symbolIn(loaded, b));
  printAnswer(flags, answer, ({ from, to, found, steps }) =>
    found
      ? [
          steps[0]?.source ?? from,
          ...steps.map(({ relation, target, file, line }) => `  ${relation} ${target}  (${file}:${line})`),
        ]
      : [`Neither of ${from} and ${to} depends on the other.`],
  );
}

/** Editors and terminals count columns from 1. */
function placeOf({ file, line, column }: Pick<Reference, 'file' | 'line' | 'column'>): string {
  return `${file}:${line}:${column + 1}`;
}

function doubtOf({ method, ambiguous }: Reference): string {
  if (ambiguous) return ' (ambiguous)';
  return isGuess(method) ? ` (guessed: ${method})` : '';
}

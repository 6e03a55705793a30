import type { Breakage } from '../../model/breakage';
import type { Grammar } from './grammar';
import type { Parsed } from './parse';

/** One for each function that is in no other, if the grammar says how to break it. */
export function breakagesOf(grammar: Grammar, { matches, error }: Parsed, text: string): Breakage[] {
  if (error) return [];
  // The parser saw the text without carriage returns, so its offsets are not the file's.
  const lineStarts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  const functions = new Set(
    matches.map((match) => (match.function?.get('body') ? match.function : undefined)),
  );
  const owners = new Map(
    matches.flatMap((match) => (match.owner ? [[match.function, match.owner.text]] : [])),
  );
  const classes = new Set(matches.map((match) => (match.class?.get('name') ? match.class : undefined)));

  return [...functions].flatMap((node) => {
    if (!node || node.closest((outer) => functions.has(outer))) return [];
    const insertion = grammar.breakage?.(node.get('body')!);
    if (!insertion) return [];
    const owner = owners.get(node) ?? node.closest((outer) => classes.has(outer))?.get('name')?.text;
    const name = [owner, node.get('name')?.text].filter(Boolean).join('.');
    const offset = lineStarts[insertion.before.line - 1]! + insertion.before.column;
    return { name, line: node.line, insertions: [{ offset, text: insertion.text }] };
  });
}

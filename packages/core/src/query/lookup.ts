import { posix } from 'node:path';
import { distance } from 'fastest-levenshtein';
import { UserError } from '../model/error';
import type { SymbolGraph, SymbolNode } from '../model/graph';
import { compareText } from './navigate';

const LISTED_CANDIDATES = 20;
const SUGGESTIONS = 3;

/**
 * The symbol that a user means by an id, a name, `file:line` or a file.
 * `toPath` turns a path as it was typed into one from the workspace root.
 */
export function findSymbol(
  graph: SymbolGraph,
  text: string,
  toPath: (typed: string) => string = posix.normalize,
): SymbolNode {
  const symbol = graph.nodes.get(text) ?? atPath(graph, text, toPath) ?? named(graph, text);
  if (symbol) return symbol;
  const suggestions = nearest(graph, text);
  throw new UserError(
    `No symbol or indexed file matches "${text}". ` +
      (suggestions.length > 0
        ? `Did you mean ${suggestions.join(', ')}?`
        : 'Give a name, an id such as src/cart.ts#Cart.total, or file:line.'),
  );
}

function atPath(graph: SymbolGraph, text: string, toPath: (typed: string) => string) {
  const [, typed = '', member = '', line] = /^(.*?)(?:(#[^/]*)|:(\d+)(?::\d+)?)?$/s.exec(text)!;
  const file = graph.nodes.get(toPath(typed)) ?? graph.nodes.get(typed) ?? fileEndingIn(graph, text, typed);
  if (!file) return undefined;
  const unparsed = graph.unparsed.find((entry) => entry.file === file.id);
  if (unparsed && text !== typed) {
    throw new UserError(`The symbols of ${file.id} are not known, because ${unparsed.reason}.`);
  }
  if (line === undefined) return graph.nodes.get(file.id + member);
  const around = [...graph.nodes.values()].filter(
    (node) => node.file === file.id && node !== file && node.line <= +line && +line <= node.endLine,
  );
  const span = (node: SymbolNode) => node.endLine - node.line;
  return around.sort((a, b) => span(a) - span(b) || b.line - a.line)[0] ?? file;
}

/** A bare name is left to `named`, where symbols come before files. */
function fileEndingIn(graph: SymbolGraph, text: string, typed: string) {
  if (text === typed && !typed.includes('/')) return undefined;
  return only(graph, typed, (node) => node.kind === 'file' && node.id.endsWith(`/${typed}`));
}

function named(graph: SymbolGraph, name: string) {
  return (
    only(graph, name, (node) => node.name === name) ??
    only(graph, name, (node) => node.kind !== 'file' && node.name.endsWith(`.${name}`))
  );
}

function only(graph: SymbolGraph, text: string, matches: (node: SymbolNode) => boolean) {
  const found = [...graph.nodes.values()].filter(matches);
  if (found.length <= 1) return found[0];
  found.sort((a, b) => +b.exported - +a.exported || compareText(a.id, b.id));
  const lines = found
    .slice(0, LISTED_CANDIDATES)
    .map(({ id, kind, line }) => `${id} (${kind}, line ${line})`);
  if (found.length > lines.length) lines.push(`and ${found.length - lines.length} more`);
  throw new UserError(`"${text}" is ambiguous. Give one of these ids:\n  ${lines.join('\n  ')}`);
}

function nearest(graph: SymbolGraph, text: string): string[] {
  const byId = /[/#]/.test(text);
  const wanted = text.replace(/(:\d+)+$/, '').toLowerCase();
  const names = new Map([...graph.nodes.values()].map((node) => [byId ? node.id : node.name, node.kind]));
  const tolerance = Math.max(2, posix.basename(wanted).length / 2);
  const gapTo = (name: string) => distance(wanted, name.toLowerCase());
  const near = Array.from(names, ([name, kind]) => {
    const spellings = kind === 'method' ? [name, name.slice(name.lastIndexOf('.') + 1)] : [name];
    return { name, gap: Math.min(...spellings.map(gapTo)) };
  })
    .filter(({ gap }) => gap <= tolerance)
    .sort((a, b) => a.gap - b.gap || compareText(a.name, b.name));
  return near
    .filter(({ gap }) => gap <= near[0]!.gap + 1)
    .slice(0, SUGGESTIONS)
    .map(({ name }) => name);
}

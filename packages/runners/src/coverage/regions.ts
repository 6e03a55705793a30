// Divides a script into its top-level statements and its function bodies, and names each by its text.
import { createHash } from 'node:crypto';
import type { Node } from 'oxc-parser';
import { importedBy, isPlain } from './plain';

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Its own text is what lies outside its holes: the bodies within it, and each mention of the workspace's path. */
export interface Region extends Span {
  /** It is the same in another script if the own text is, of this region and of all that enclose it. */
  readonly key: string;
  readonly holes: readonly Span[];
  readonly bodies: readonly Region[];
}

export interface Division {
  readonly statements: readonly Region[];
  /** A digest of the statements that do more than declare, and of the comments that exempt code from coverage. */
  readonly effects: string;
}

/** The keys of statements start with this. */
export const STATEMENT = '.';
const HINT = /\b(istanbul|[cv]8|node:coverage)\s+(ignore|disable|enable)/;

/** Undefined if the text does not parse. `filename` tells the language. */
export function divide(code: string, filename: string, root: string): Division | undefined {
  // Only a run with coverage needs the native parser.
  const { parseSync, visitorKeys }: typeof import('oxc-parser') = require('oxc-parser');
  const asModule = parseSync(filename, code, { sourceType: 'module' });
  const parsed = asModule.errors.length > 0 ? parseSync(filename, code, { sourceType: 'script' }) : asModule;
  if (parsed.errors.length > 0) return undefined;
  const mentions = mentionsOf(root.replaceAll('\\', '/'), code);

  const bodiesIn = (node: Node, found: Node[] = []): Node[] => {
    const isFunction = /^(Arrow)?Function(Expression|Declaration)$/.test(node.type);
    for (const field of visitorKeys[node.type] ?? []) {
      const children: (Node | null | undefined)[] = [Reflect.get(node, field)].flat();
      for (const child of children) {
        if (child && isFunction && field === 'body') found.push(child);
        else if (child) bodiesIn(child, found);
      }
    }
    return found;
  };
  const ownText = (node: Node) => {
    const bodies = bodiesIn(node).sort(byStart);
    const own = mentions.filter(
      (span) => contains(node, span) && !bodies.some((body) => contains(body, span)),
    );
    const holes = [...bodies, ...own].sort(byStart).map(({ start, end }) => ({ start, end }));
    const edges = [{ end: node.start }, ...holes];
    const text = edges.map(({ end }, index) => code.slice(end, holes[index]?.start ?? node.end)).join('\0');
    return { bodies, holes, text };
  };
  const regionOf = (node: Node, nameOf: (text: string) => string): Region => {
    const { bodies, holes, text } = ownText(node);
    const key = nameOf(text);
    const inner = bodies.map((body, index) => regionOf(body, (own) => shortDigest(`${key} ${index} ${own}`)));
    return { key, start: node.start, end: node.end, holes, bodies: inner };
  };

  const seen = new Map<string, number>();
  const effects: string[] = [];
  const statements = parsed.program.body.map((node) =>
    regionOf(node, (text) => {
      seen.set(text, (seen.get(text) ?? 0) + 1);
      const specifier = importedBy(node);
      if (!isPlain(node)) effects.push(specifier ? ownText(specifier).text : text);
      return STATEMENT + shortDigest(`${seen.get(text)} ${text}`);
    }),
  );
  for (const { value, start } of parsed.comments.filter((comment) => HINT.test(comment.value)))
    effects.push(value, statements.find(({ end }) => end > start)?.key ?? '');
  return { statements, effects: shortDigest(JSON.stringify(effects)) };
}

export function shortDigest(text: string): string {
  return createHash('sha1').update(text).digest('base64url').slice(0, 8);
}

function mentionsOf(path: string, code: string): Span[] {
  const spans: Span[] = [];
  for (let at = code.indexOf(path); at >= 0; at = code.indexOf(path, at + path.length))
    spans.push({ start: at, end: at + path.length });
  return spans;
}

function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

function byStart(a: Span, b: Span): number {
  return a.start - b.start;
}

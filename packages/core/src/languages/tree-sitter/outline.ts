import type { OutlineItem } from '../../model/outline';
import { indexCaptures } from './captures';
import { findDeclarations } from './declarations';
import type { Grammar } from './grammar';
import type { Parsed } from './parse';
import type { Syntax } from './syntax';

const LONGEST_TEXT = 160;
const marked = ['decorator', 'route', 'model', 'dynamic-import', 'main-guard'] as const;

function oneLine(text: string): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length > LONGEST_TEXT ? `${line.slice(0, LONGEST_TEXT - 1)}…` : line;
}

/** A definition up to its body. */
function headOf(node: Syntax): string {
  const definition = node.get('definition') ?? node;
  const body = definition.get('body');
  const { text, start } = definition;
  return oneLine(body ? text.slice(0, body.start - start) : text.split('\n')[0]!).replace(/\s*[:;{]$/, '');
}

export function outlineItems(grammar: Grammar, { matches }: Parsed): OutlineItem[] {
  const captured = indexCaptures(matches);
  const { all, enclosing } = findDeclarations(matches, captured);
  const items: (OutlineItem & { start: number })[] = [];
  const add = (kind: OutlineItem['kind'], node: Syntax, name: string, signature?: string) =>
    items.push({
      kind,
      name: oneLine(name),
      ...(signature && { signature }),
      line: node.line,
      start: node.start,
    });
  /** A call stands for what it calls. */
  const subjectOf = (node: Syntax): string => {
    const { callee, object, property } =
      captured('call').get(node) ?? captured('new').get(node) ?? captured('invoke').get(node) ?? {};
    if (property) return object ? `${subjectOf(object)}.${property.text}` : property.text;
    return (callee ?? node).text;
  };

  for (const node of captured('import').keys()) {
    const specifiers = new Set(grammar.imports(node).map(({ specifier }) => specifier));
    for (const specifier of specifiers) add('import', node, specifier, oneLine(node.text));
  }
  for (const { node, match, name, kind } of all) {
    if (kind === 'module' || kind === 'extension') continue;
    const shown =
      kind === 'function' || kind === 'method' ? kind : kind === 'variable' ? 'attribute' : 'class';
    add(shown, match.name!, name, headOf(node));
    if (!name.includes('.') && grammar.isExported(name, node)) add('export', match.name!, name);
  }
  for (const [node, { type }] of captured('field')) {
    const outer = enclosing(node);
    if (!outer || outer.kind === 'function' || outer.kind === 'variable') continue;
    const owner = outer.kind === 'method' ? outer.name.replace(/\.[^.]*$/, '') : outer.name;
    add('attribute', node, `${owner}.${node.text}`, type && oneLine(type.text));
  }
  for (const capture of ['call', 'new', 'invoke']) {
    for (const node of captured(capture).keys()) add('call', node, subjectOf(node));
  }
  for (const node of captured('annotation').keys()) {
    if (!node.closest((outer) => captured('annotation').has(outer))) add('type-reference', node, node.text);
  }
  for (const node of captured('throw').keys()) add('throw', node, subjectOf(node));
  for (const capture of ['local', 'pattern']) {
    for (const [node, { value, source = value }] of captured(capture)) {
      const outer = enclosing(node);
      const scope = outer && outer.kind !== 'variable' ? outer.name : 'module';
      if (source) add('flow', node, `${scope}:${node.text}<-${subjectOf(source)}`);
    }
  }
  for (const kind of marked) {
    for (const [node, { label = node, verb }] of captured(`outline.${kind}`)) {
      add(kind, node, verb ? `${verb.text.toUpperCase()} ${label.text}` : subjectOf(label));
    }
  }

  const unique = new Map<string, OutlineItem>();
  for (const { start, ...item } of items.sort((a, b) => a.start - b.start)) {
    const key = `${item.kind} ${item.name} ${item.kind === 'attribute' ? '' : start}`;
    if (!unique.has(key)) unique.set(key, item);
  }
  return [...unique.values()];
}

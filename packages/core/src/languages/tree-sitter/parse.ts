import { readFileSync } from 'node:fs';
import { Language, Parser, Query, type Tree } from 'web-tree-sitter';
import type { Unparsed } from '../../model/language';
import type { Grammar, Match } from './grammar';
import { Syntax } from './syntax';

export interface Parsed {
  readonly root: Syntax;
  readonly matches: readonly Match[];
  /** Set when the parser had to guess. The tree is then good for an outline, and for nothing else. */
  readonly error: Unparsed | undefined;
}

let started: Promise<void> | undefined;
const loaded = new Map<Grammar, Promise<{ parser: Parser; query: Query }>>();

async function load(grammar: Grammar) {
  await (started ??= Parser.init());
  const file = grammar.file ?? require.resolve(`tree-sitter-wasms/out/tree-sitter-${grammar.name}.wasm`);
  const language = await Language.load(readFileSync(file));
  return { parser: new Parser().setLanguage(language), query: new Query(language, grammar.query) };
}

export async function parse(grammar: Grammar, text: string): Promise<Parsed> {
  if (!loaded.has(grammar)) loaded.set(grammar, load(grammar));
  const { parser, query } = await loaded.get(grammar)!;
  // Some grammars need the last line to be ended.
  const source = `${(grammar.prepare?.(text) ?? text).replaceAll('\r\n', '\n')}\n`;
  const tree = treeOf(source, parser, grammar);
  try {
    const { root, byId, errorLine } = copy(tree, source, grammar.directives);
    const matches = query
      .matches(tree.rootNode)
      .map(({ captures }) => Object.fromEntries(captures.map(({ name, node }) => [name, byId.get(node.id)])));
    const unparsed = `syntax error${errorLine ? ` at line ${errorLine}` : ''}`;
    return { root, matches, error: tree.rootNode.hasError ? { unparsed } : undefined };
  } finally {
    tree.delete();
  }
}

function treeOf(source: string, parser: Parser, grammar: Grammar): Tree {
  const read = (text: string): Tree => {
    const tree = parser.parse(text);
    if (!tree) throw new Error(`The parser for ${grammar.name} gave up.`);
    return tree;
  };
  const parses = (text: string): boolean => {
    const trial = read(text);
    const { hasError } = trial.rootNode;
    trial.delete();
    return !hasError;
  };
  const first = read(source);
  if (!first.rootNode.hasError || !grammar.repair) return first;
  first.delete();
  return read(grammar.repair(source, parses));
}

function copy(tree: Tree, source: string, directives: RegExp | undefined) {
  const cursor = tree.walk();
  const byId = new Map<number, Syntax>();
  let errorLine: number | undefined;
  const visit = (parent: Syntax | undefined): Syntax => {
    const { nodeType, currentFieldName, nodeIsNamed, startIndex, endIndex, startPosition } = cursor;
    const place = [startIndex, endIndex, startPosition.row + 1, startPosition.column] as const;
    const node = new Syntax(source, parent, nodeType, currentFieldName, nodeIsNamed, ...place);
    if (nodeType === 'ERROR') errorLine ??= node.line;
    const isLayout = nodeType.endsWith('comment') || nodeType === 'line_continuation';
    if (isLayout && !directives?.test(node.text)) return node;
    byId.set(cursor.nodeId, node);
    parent?.children.push(node);
    if (cursor.gotoFirstChild()) {
      do visit(node);
      while (cursor.gotoNextSibling());
      cursor.gotoParent();
    }
    return node;
  };
  try {
    return { root: visit(undefined), byId, errorLine };
  } finally {
    cursor.delete();
  }
}

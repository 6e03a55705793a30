import { indexCaptures } from './captures';
import { findDeclarations } from './declarations';
import { readExpressions } from './expressions';
import { type Definition, type Import, ownerOf, qualify, type SourceFacts, UNKNOWN } from './facts';
import type { Grammar } from './grammar';
import type { Parsed } from './parse';
import { findReferences } from './references';
import { digest, fingerprintOf, type Syntax } from './syntax';

export function extractFacts(grammar: Grammar, { root, matches }: Parsed): SourceFacts {
  const captured = indexCaptures(matches);
  const declarations = findDeclarations(matches, captured);
  const expressions = readExpressions(grammar, captured, declarations.nested);
  const pathOf = (node: Syntax | undefined) => node && expressions.pathOf(node);

  const definitions = new Map<string, Definition>();
  const blocks: SourceFacts['blocks'][number][] = [];
  const symbols = new Set(
    declarations.all.filter(({ kind }) => kind !== 'module' && kind !== 'extension').map(({ node }) => node),
  );
  const ownCode = (node: Syntax) => fingerprintOf([node], (inner) => symbols.has(inner));
  for (const { node, match, name, kind } of declarations.all) {
    if (kind === 'module' || kind === 'extension') {
      blocks.push({ name, kind });
      continue;
    }
    // Overloads and conditional definitions share a name, and so a symbol.
    const first = definitions.get(name);
    definitions.set(name, {
      name,
      kind: first?.kind ?? kind,
      line: first?.line ?? node.line,
      endLine: node.endLine,
      exported: first?.exported || grammar.isExported(match.name!.text, node),
      fingerprint: digest([first?.fingerprint, ownCode(node)]),
      type: first?.type ?? pathOf(match.type ?? match.value),
    });
  }

  const fields = [...captured('field')].flatMap(([name, { type, value }]) => {
    const outer = declarations.enclosing(name);
    if (!outer || outer.kind === 'function' || outer.kind === 'variable') return [];
    const owner = outer.kind === 'method' ? ownerOf(outer.name) : outer.name;
    const field = qualify(owner, name.text.replace(/^[$:]/, ''));
    return [{ name: field, scope: outer.name, type: pathOf(type ?? value) ?? [UNKNOWN] }];
  });

  const imports = [...captured('import').keys()].flatMap((node) => {
    const scope = declarations.enclosing(node)?.name ?? '';
    const isIn = (capture: string) => node.closest((outer) => captured(capture).has(outer)) !== undefined;
    const loads: Import['loads'] = isIn('erased')
      ? 'never'
      : isIn('scope') || isIn('deferred')
        ? 'lazily'
        : 'eagerly';
    return grammar
      .imports(node)
      .map((found) => ({ ...found, scope, loads, line: node.line, column: node.column }));
  });

  return {
    namespace: [...captured('namespace').keys()][0]?.text ?? '',
    lines: Math.max(root.endLine, 1),
    ...(grammar.isBuilt?.(root) === false && { unbuilt: true }),
    fingerprint: ownCode(root),
    definitions: [...definitions.values()],
    blocks,
    fields,
    imports,
    references: findReferences(root, captured, declarations, expressions),
  };
}

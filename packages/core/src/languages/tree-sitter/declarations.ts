import type { SymbolKind } from '../../model/graph';
import type { Captures } from './captures';
import { qualify } from './facts';
import type { Match } from './grammar';
import type { Syntax } from './syntax';

export interface Declaration {
  readonly node: Syntax;
  readonly match: Match;
  /** `Class.member`. */
  readonly name: string;
  readonly kind: SymbolKind | 'module' | 'extension';
}

export interface Declarations {
  /** In source order. */
  readonly all: readonly Declaration[];
  /** The names of the definitions inside functions, which are locals. */
  readonly nested: readonly Syntax[];
  /** The innermost declaration that holds a node. */
  enclosing(node: Syntax): Declaration | undefined;
}

const kinds = {
  function: 'function',
  class: 'class',
  enum: 'enum',
  interface: 'type',
  variable: 'variable',
  module: 'module',
  extension: 'extension',
} as const;

export function findDeclarations(matches: readonly Match[], captured: Captures): Declarations {
  const found = new Map<Syntax, Omit<Declaration, 'name'>>();
  for (const match of matches) {
    for (const [capture, kind] of Object.entries(kinds)) {
      const node = match[capture];
      if (!node || !match.name) continue;
      // Several patterns may describe one definition. One node may also define several names.
      const known = found.get(match.name);
      const widest = known && known.node.start <= node.start ? known.node : node;
      found.set(match.name, {
        node: widest,
        kind: known?.kind ?? kind,
        match: { ...match, ...known?.match },
      });
    }
  }

  const all: Declaration[] = [];
  const nested: Syntax[] = [];
  const byNode = new Map<Syntax, Declaration>();
  const enclosing = (node: Syntax) => byNode.get(node.closest((outer) => byNode.has(outer)) ?? node);
  const ordered = [...found].sort(([, a], [, b]) => a.node.start - b.node.start || b.node.end - a.node.end);
  for (const [name, { node, match, kind }] of ordered) {
    if (node.closest((outer) => captured('scope').has(outer))) {
      if (kind !== 'extension') nested.push(name);
      continue;
    }
    const outer = byNode.get(node.closest((candidate) => byNode.has(candidate))!);
    if (outer?.kind === 'variable') continue;
    const isMember = match.owner !== undefined || (outer !== undefined && outer.kind !== 'module');
    if (kind === 'variable' && isMember && captured('field').has(name)) continue;
    const declaration: Declaration = {
      node,
      match,
      name: qualify(
        match.owner?.text ?? outer?.name ?? '',
        name.text.replace(/^::/, '').replaceAll('::', '.'),
      ),
      kind: kind === 'function' && isMember ? 'method' : kind,
    };
    all.push(declaration);
    if (!byNode.has(node)) byNode.set(node, declaration);
  }
  return { all, nested, enclosing };
}

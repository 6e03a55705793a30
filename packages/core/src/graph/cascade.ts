import { posix } from 'node:path';
import type { Relation, ResolutionMethod, SymbolKind, SymbolNode } from '../model/graph';

/** A reference that scope and import rules left unresolved. */
export interface Question {
  readonly file: string;
  /** The last part of the name: `total` in `cart.total()`. */
  readonly name: string;
  readonly relation: Relation;
  /** Whether the name follows a receiver. Only members can be meant then, and never otherwise. */
  readonly member: boolean;
  /** A hint at the owner: the receiver's name, or for `this` the enclosing class. */
  readonly owner?: string | undefined;
  /** Whether a library has a member of this name too. It then takes an import or the owner to make a candidate. */
  readonly shared?: boolean;
}

/** More than one candidate is a tie. */
export interface Guess {
  readonly method: ResolutionMethod;
  readonly candidates: readonly SymbolNode[];
}

export type Cascade = (question: Question) => Guess | undefined;

const kindsFor: Partial<Record<Relation, readonly SymbolKind[]>> = {
  calls: ['function', 'method', 'class'],
  inherits: ['class', 'type'],
  'type-reference': ['class', 'type', 'enum'],
};

const plain = (name: string) => name.replaceAll('_', '').toLowerCase();

/**
 * Guesses by name among the symbols of one language. Each step keeps the candidates that pass it, unless none
 * does, and the step that leaves one names the method. Guesses serve queries only, never selection or the gate.
 */
export function createCascade(
  nodes: Iterable<SymbolNode>,
  importedFiles: (file: string) => ReadonlySet<string> | undefined,
): Cascade {
  const named = new Map<string, SymbolNode[]>();
  for (const node of nodes) {
    if (node.kind === 'file') continue;
    // A member's key keeps its dot, which sets it apart from a top-level symbol of the same name.
    const key = node.name.slice(Math.max(node.name.lastIndexOf('.'), 0));
    const known = named.get(key);
    if (known) known.push(node);
    else named.set(key, [node]);
  }

  return ({ file, name, relation, member, owner, shared }) => {
    const imported = importedFiles(file);
    const isImported = (node: SymbolNode) => imported?.has(node.file) === true;
    const isOwners = (node: SymbolNode) =>
      owner !== undefined && plain(node.name.split('.').at(-2) ?? '') === plain(owner);
    const namesakes = named.get(member ? `.${name}` : name) ?? [];
    const all = shared ? namesakes.filter((node) => isImported(node) || isOwners(node)) : namesakes;
    if (all.length === 0) return undefined;
    const folder = posix.dirname(file);
    const steps: [ResolutionMethod, (node: SymbolNode) => boolean][] = [
      ['same-file', (node) => node.file === file],
      ['import-path', isImported],
      ['same-directory', (node) => posix.dirname(node.file) === folder],
      ['parent-scope', isOwners],
      ['unique', () => all.length === 1],
      ['kind', (node) => kindsFor[relation]?.includes(node.kind) === true],
    ];
    let guess: Guess = { method: 'kind', candidates: all };
    for (const [method, passes] of steps) {
      const candidates = guess.candidates.filter(passes);
      if (candidates.length === 1) return { method, candidates };
      if (candidates.length > 1 && candidates.length < guess.candidates.length)
        guess = { method, candidates };
    }
    return guess;
  };
}

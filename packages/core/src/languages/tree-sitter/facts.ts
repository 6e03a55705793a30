import type { Relation, SymbolKind } from '../../model/graph';

/**
 * An expression as a chain of names, with locals replaced by their type or value: after `cart = make()`,
 * `cart.total` is `['make', '()', 'total']`. It starts with a name or with one of the marks below.
 */
export type Path = readonly string[];

export const CALL = '()';
export const SELF = '<self>';
export const SUPER = '<super>';
export const LITERAL = '<literal>';
export const UNKNOWN = '<unknown>';

/** What the symbol graph needs of one file. */
export interface SourceFacts {
  /** The package or namespace that the file declares. */
  readonly namespace: string;
  readonly lines: number;
  /** Set if the file itself says that an ordinary build leaves it out. */
  readonly unbuilt?: true;
  /** Of the code outside all definitions. */
  readonly fingerprint: string;
  readonly definitions: readonly Definition[];
  readonly blocks: readonly { readonly name: string; readonly kind: 'module' | 'extension' }[];
  readonly fields: readonly { readonly name: string; readonly scope: string; readonly type: Path }[];
  readonly imports: readonly Import[];
  readonly references: readonly Reference[];
}

export interface Definition {
  /** With the names of what encloses it: `Class.member`. */
  readonly name: string;
  readonly kind: SymbolKind;
  readonly line: number;
  readonly endLine: number;
  readonly exported: boolean;
  readonly fingerprint: string;
  /** Of a variable, or of a function's result. */
  readonly type?: Path | undefined;
}

export interface Import {
  /** The module as it is written. */
  readonly specifier: string;
  /** The names to follow from where the specifier starts. */
  readonly path: Path;
  /** The name that it binds: `*` for all the target's names, and empty for none. */
  readonly alias: string;
  /** The enclosing definition or block. */
  readonly scope: string;
  readonly loads: 'eagerly' | 'lazily' | 'never';
  readonly line: number;
  readonly column: number;
}

export interface Reference {
  readonly scope: string;
  readonly relation: Relation;
  readonly path: Path;
  /** The receiver's last name as written, when the reference is to a member. */
  readonly receiver?: string | undefined;
  readonly line: number;
  readonly column: number;
}

export const qualify = (scope: string, name: string): string => (scope ? `${scope}.${name}` : name);
export const ownerOf = (name: string): string => name.slice(0, Math.max(name.lastIndexOf('.'), 0));

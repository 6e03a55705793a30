/** The symbols of one revision in every language, for the gate and the queries. */
export interface SymbolGraph {
  readonly nodes: ReadonlyMap<string, SymbolNode>;
  readonly edges: readonly Edge[];
  readonly unresolved: readonly UnresolvedReference[];
  /** Files that could not be analysed. */
  readonly unparsed: readonly { readonly file: string; readonly reason: string }[];
}

export type SymbolKind = 'file' | 'function' | 'class' | 'method' | 'variable' | 'enum' | 'type';

export interface SymbolNode {
  /** `path#Class.member`. A file's node is `path`, and stands for its load-time code too. */
  readonly id: string;
  /** `Class.member`, or a file's base name. */
  readonly name: string;
  readonly kind: SymbolKind;
  readonly language: string;
  readonly file: string;
  readonly line: number;
  readonly endLine: number;
  readonly exported: boolean;
  /** Ignores comments and layout. */
  readonly fingerprint: string;
  /** For a file that an ordinary build leaves out, as Go does under `//go:build ignore`. */
  readonly unbuilt?: true;
}

export type Relation = 'calls' | 'references' | 'imports' | 're-exports' | 'inherits' | 'type-reference';

/** `scope` and `import` follow the language's rules. `server` is a language server's answer. The rest are guesses. */
export type ResolutionMethod =
  | 'scope'
  | 'import'
  | 'server'
  | 'same-file'
  | 'import-path'
  | 'same-directory'
  | 'parent-scope'
  | 'unique'
  | 'kind';

/** Where a reference is written. Lines count from 1, and columns from 0 in UTF-16 units. */
export interface Location {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

/** `imports` and `re-exports` join files. The other relations lead from a symbol or a file to a symbol. */
export interface Edge extends Location {
  readonly source: string;
  readonly target: string;
  readonly relation: Relation;
  readonly method: ResolutionMethod;
  /** One of several candidates for the same reference. */
  readonly ambiguous?: boolean;
  /** For an edge between files: when the target loads. `never` is an import of types alone, or of its text or URL. */
  readonly loads?: 'eagerly' | 'lazily' | 'never';
  /** For an edge between files: the import as it is written. */
  readonly specifier?: string;
}

export interface UnresolvedReference extends Location {
  readonly source: string;
  readonly name: string;
  readonly relation: Relation;
  /** `external` for a reference into a package or the standard library. */
  readonly reason: string;
}

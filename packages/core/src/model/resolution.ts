/** How a runner turns a module specifier into a file. Equal settings share one resolver. */
export interface ResolutionSettings {
  /** `exports` conditions, without `import`, `require` and `default`. */
  readonly conditions: readonly string[];
  /** Whether code, such as a custom environment, may choose other conditions. */
  readonly unknownConditions?: boolean;
  /** Whether `import` statements run as `require` calls. */
  readonly importsAreRequires: boolean;
  /** With their dots, in order. */
  readonly extensions: readonly string[];
  readonly mainFields: readonly string[];
  /** Tried in order, before anything else. */
  readonly aliases: readonly Alias[];
  /** Folders that are searched for bare specifiers besides `node_modules`. */
  readonly modulePaths: readonly string[];
  /** Whose `paths` apply: none, the tsconfig that owns each importer, or these files. */
  readonly tsconfig: 'none' | 'nearest' | readonly string[];
  /** Whether a plugin chooses for each importer among the files of `tsconfig` that are in a folder above it. */
  readonly choosesTsconfig?: boolean;
  /** Whether `paths` are tried before or only after ordinary resolution. */
  readonly tsconfigOrder: 'first' | 'fallback';
}

export interface Alias {
  /** The source and flags of a regular expression. */
  readonly pattern: string;
  readonly flags: string;
  /** Tried in order. They may hold `$1`, and start with `<root>/` for a path in the workspace. */
  readonly replacements: readonly string[];
  /** Whether a replacement stands for the whole specifier, or for the matched part. */
  readonly replaces: 'specifier' | 'match';
}

export type Resolution = Destination & {
  /** Where the specifier may lead instead, if the settings leave that open. */
  readonly alternatives?: readonly Destination[];
};

export type Destination =
  /** A file of the snapshot. `builtBy`: the specifier names that folder's build output, and this is its source. */
  | { readonly kind: 'file'; readonly path: string; readonly builtBy?: string }
  /** A file in the workspace that git ignores, and whose source is not known. */
  | { readonly kind: 'generated'; readonly path: string }
  | { readonly kind: 'package'; readonly name: string }
  | { readonly kind: 'builtin'; readonly name: string }
  | { readonly kind: 'unresolved'; readonly reason: string };

export interface Resolver {
  /** A query such as `?raw` is ignored. */
  (importer: string, specifier: string, style: 'import' | 'require'): Resolution;
  /** The globs from the workspace root that a glob stands for, if it starts with an alias or a package's name. */
  globsOf(importer: string, glob: string): string[];
}

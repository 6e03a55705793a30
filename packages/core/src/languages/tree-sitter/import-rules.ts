import type { Import, Path, SourceFacts } from './facts';

/**
 * Where something is declared. A namespace is a chain such as `shop/core`, and a symbol in it is
 * `shop/core#Class.member`.
 */
export type Address = string;

/** How one language's files find each other. */
export interface ImportRules {
  /** Whether an imported name becomes a member of the importer's namespace. */
  readonly reExports: boolean;
  /** Whether a bare name can mean a member of an enclosing class. */
  readonly implicitMembers: boolean;
  /** Whether a mixin in a class's body comes before the superclass. */
  readonly lastBaseWins?: boolean;
  /** Methods of the standard library's types. They are not guessed at, as a namesake is seldom what is meant. */
  readonly commonMethods: ReadonlySet<string>;
  /** The method that makes an instance of a class, where that is not a call of the class. */
  readonly constructorName?: string;
  namespaceOf(file: string, facts: SourceFacts): Address;
  /**
   * Where an import's path starts: at a namespace, at a name in the importer's scope, or outside the workspace.
   * An import that only loads a file gives that file.
   */
  locate(file: string, found: Import): { namespace: Address } | { file: string } | 'scope' | 'external';
  /** What a path means when its first name is not in scope. `module` is the enclosing module's address. */
  fallback?(file: string, module: Address, path: Path): { namespace: Address; path: Path } | undefined;
  /** Whether the language would load the symbol from this file, when several declare it. */
  prefers?(address: Address, file: string): boolean;
  /** Whether importing a namespace loads this file of it. */
  isImportable?(file: string): boolean;
  /** False for a file that an ordinary build leaves out because of its path. */
  isBuilt?(file: string): boolean;
  /** All the files that an import runs, where those are not just the ones that it names. */
  filesRunBy?(file: string, found: Import, named: readonly string[]): readonly string[];
}

export const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

/** The namespace that stands for a folder or a file. The workspace's own is empty. */
export const namespaceAt = (path: string): Address => (path === '.' ? '' : `/${path.replaceAll('#', '%23')}`);

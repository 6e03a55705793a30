import type { Import } from './facts';
import type { Syntax } from './syntax';

/**
 * How one language is read. Its query marks nodes with these captures, and the shared extractor does the rest.
 *
 * - `@function`, `@class`, `@enum`, `@interface`, `@variable`: a definition, with `@name`, and where known its
 *   `@type` (for a function, the result's), its `@value` and its `@owner`. Inside a `@scope` it is a local.
 * - `@module` and `@extension`, with `@name`: a block that only groups definitions, or adds them to a type.
 * - `@field` and `@local`: the name of an attribute or a variable, with a `@type` or a `@value`.
 *   `@pattern` binds every identifier beneath it, and `@global` undoes a binding.
 * - `@identifier`, `@self`, `@super`, `@literal`, `@attribute` (a field of self) and `@bare-call` (a call,
 *   unless it is a local): where an expression starts. An identifier with `@sigil` can only be a local.
 * - `@member` (`@object`, `@property`), `@call` (`@callee`), `@invoke` (a member that is called at once), `@new`
 *   (`@callee`) and `@same` (`@as`: it has the type of that part): how an expression goes on.
 * - `@annotation`, `@inherits`, `@throw`: the role of an expression.
 * - `@import`, `@namespace`, and `@ignore` for what holds no references.
 * - `@erased`: a block that only a type checker reads. `@deferred`: one that importing the file does not run.
 * - `@outline.<kind>`, with an optional `@label`: an item that only the outline shows.
 */
export interface Grammar {
  /** As `tree-sitter-wasms` names it. */
  readonly name: string;
  /** The path of the compiled grammar, if it does not come from `tree-sitter-wasms`. */
  readonly file?: string;
  readonly query: string;
  /** The comments that tools obey. */
  readonly directives?: RegExp;
  /** Whether a local is bound throughout its scope, even before it is assigned. */
  readonly hoistsLocals?: boolean;
  /** Rewrites what the grammar would misread. Nothing may move. */
  prepare?(text: string): string;
  /** The same for a text that failed to parse, which then gets a second try. Nodes keep the text as it was written. */
  repair?(text: string, parses: (source: string) => boolean): string;
  /** False for a file that says that an ordinary build leaves it out. */
  isBuilt?(root: Syntax): boolean;
  imports(node: Syntax): readonly Pick<Import, 'specifier' | 'path' | 'alias'>[];
  /** The statement that makes a function with this body throw, and the node to put it before. */
  breakage?(body: Syntax): { readonly before: Syntax; readonly text: string } | undefined;
  isExported(name: string, definition: Syntax): boolean;
}

/** The nodes that one pattern of the query captured, by capture name. */
export type Match = Readonly<Partial<Record<string, Syntax>>>;

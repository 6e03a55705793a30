import type { Breakage } from './breakage';
import type { SymbolGraph } from './graph';
import type { Loading } from './loading';
import type { Outline } from './outline';
import type { UntrackedChanges } from './packages';
import type { CodeReader, CodeReaderRequest } from './recorded-code';
import type { Reason } from './selection';
import type { ResolutionSettings } from './resolution';
import type { Comparison, Snapshot } from './snapshot';
import type { Suite, TargetId } from './test-target';
import type { Project, Workspace } from './workspace';

/** Each method imports its own code, so that a language costs nothing until a file needs it. */
export interface Language {
  readonly name: string;
  /** With their dots. */
  readonly extensions: readonly string[];
  /** Set where an import only brings names into scope and runs nothing, so that a cycle of files is harmless. */
  readonly inertImports?: true;
  /** Whether a path looks like test code by the language's conventions. */
  isTest(path: string): boolean;
  /** The facts of one file, as plain JSON. They depend on its text and extension alone. Runs in a worker process. */
  extract(extension: string, text: string): Promise<unknown>;
  /** The part of the symbol graph that is in this language. */
  link(snapshot: Snapshot, workspace: Workspace): Promise<SymbolGraph>;
  outline(path: string, text: string): Promise<Outline>;
  /** By project, the specifiers that others are meant to import it by. A `*` stands for any text. */
  entryPoints?(snapshot: Snapshot, workspace: Workspace): Promise<ReadonlyMap<string, readonly string[]>>;
  /** The frames of a stack trace, without those of libraries. Without it, any path with the extension counts. */
  frames?(trace: string): Promise<Frame[]>;
  /** The functions of a file that an audit can break. */
  breakages?(path: string, text: string): Promise<Breakage[]>;
  /**
   * The files that these files import, as pairs. They keep Nx's cached project edges current.
   * `settings` are a runner's, which then apply in place of the compiler's.
   */
  importsOf?(
    snapshot: Snapshot,
    workspace: Workspace,
    paths: readonly string[],
    settings?: ResolutionSettings,
  ): Promise<[string, string][]>;
  /** Whether `select` accounts for the change to this config file, so that its suites need not run whole. */
  judgesConfig?(comparison: Comparison, path: string): Promise<boolean>;
  /** What makes selections wider than they need be. The request has no changes. */
  costs?(request: SelectRequest): Promise<PrecisionCost[]>;
  /** The tests of a language without it have no records. */
  readRecords?(request: CodeReaderRequest): Promise<CodeReader>;
  /** Languages without it select whole projects. */
  select?(request: SelectRequest, untracked: UntrackedChanges): Promise<SelectResult>;
}

/** A place in a stack trace. The path is as it was printed, perhaps on another machine. */
export interface Frame {
  readonly path: string;
  readonly line: number | undefined;
}

export interface SelectRequest {
  /** Without the changes that the options ignore. */
  readonly comparison: Comparison;
  readonly workspace: Workspace;
  readonly suites: readonly { readonly project: Project; readonly target: TargetId; readonly suite: Suite }[];
}

export interface PrecisionCost {
  readonly file: string;
  readonly line: number;
  readonly message: string;
  /** So many test files depend on so many symbols because of it. */
  readonly tests: number;
  readonly symbols: number;
}

/** What a language found. It is evidence, from which `select/decide.ts` says what runs. */
export interface SelectResult {
  /** For each suite of the request, in order: the tests that can observe the change, with the reasons. */
  readonly observers: readonly ReadonlyMap<string, Reason>[];
  /** Which tests load the changed files, for the choice of witnesses. */
  readonly loadings: readonly Loading[];
  /** For a suite, by its place in the request: the further tests that it takes to check the types that may have changed. */
  checkers?(suite: number, choice: CheckerChoice): ReadonlyMap<string, Reason>;
  readonly changedSymbols: readonly string[];
  readonly warnings: readonly string[];
}

export interface CheckerChoice {
  /** The tests that run anyway, or that have passed with the types as they are. */
  readonly serving: readonly string[];
  /** The tests that may be added. */
  readonly candidates: readonly string[];
}

/** Stands in for the facts of a file that has a syntax error, is past a limit, or crashed the parser. */
export interface Unparsed {
  readonly unparsed: string;
  /** Set when the parser failed or was too slow, as it may not be on another machine. */
  readonly accidental?: true;
}

/** Undefined for a path that was not asked for. */
export type FactsTable<Facts> = (path: string) => Facts | Unparsed | undefined;

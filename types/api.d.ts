// Paths are from the workspace root, with forward slashes. Later versions may add fields, kinds and rules.

export interface WorkspaceRequest {
  /** Any folder in the workspace. The default is the current one. */
  readonly cwd?: string;
}

/** With the meanings and the defaults that `nx affected` gives these flags. */
export interface RevisionsRequest extends WorkspaceRequest {
  readonly base?: string;
  readonly head?: string;
}

export interface SelectRequest extends RevisionsRequest {
  /** Count these files as changed throughout, and no others. */
  readonly files?: readonly string[];
  /** The names of the test targets. The default is all of them. */
  readonly targets?: readonly string[];
  /** False gives the static answer, as if nothing were recorded. */
  readonly records?: boolean;
}

export interface SymbolGraph {
  readonly symbols: readonly {
    /** `path#Class.member`, or the path alone for a file. */
    readonly id: string;
    readonly name: string;
    readonly kind: string;
    readonly language: string;
    readonly file: string;
    readonly line: number;
  }[];
  readonly edges: readonly {
    readonly source: string;
    readonly target: string;
    readonly relation: string;
    readonly file: string;
    readonly line: number;
  }[];
  readonly unparsed: readonly { readonly file: string; readonly reason: string }[];
}

/** One link in a chain of evidence. */
export interface Step {
  readonly file: string;
  readonly line?: number;
  readonly symbol?: string;
  readonly note: string;
}

export interface TargetId {
  readonly project: string;
  readonly target: string;
}

export interface Selection {
  readonly changedFiles: readonly string[];
  readonly changedSymbols: readonly string[];
  readonly tests: readonly (TargetId & {
    readonly file: string;
    readonly reason: { readonly kind: string; readonly message: string; readonly chain: readonly Step[] };
  })[];
  /** Each target that can be narrowed. A test file in neither list must run. */
  readonly targets: readonly (TargetId & {
    readonly selected: readonly string[];
    readonly skipped: readonly string[];
    /** Those of `skipped` that would run, had they not passed before with all that they depend on now. */
    readonly skippedByRecord: readonly string[];
  })[];
  /** The affected targets that cannot be narrowed. They must run whole. */
  readonly wholeTargets: readonly (TargetId & { readonly reason: string })[];
  readonly warnings: readonly string[];
}

export interface Verdict {
  /** Whether no finding is an error. */
  readonly passed: boolean;
  readonly findings: readonly {
    readonly id: string;
    readonly rule: string;
    readonly severity: 'error' | 'warning';
    readonly message: string;
    readonly file: string;
    readonly line: number;
    readonly evidence: readonly Step[];
  }[];
}

/** The symbols of the working tree, and the references between them. */
export declare function index(request?: WorkspaceRequest): Promise<SymbolGraph>;
/** The test files that can observe a change. */
export declare function select(request?: SelectRequest): Promise<Selection>;
/** Whether a change makes the coupling worse. */
export declare function gate(request?: RevisionsRequest): Promise<Verdict>;

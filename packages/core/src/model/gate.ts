import type { Step } from './selection';

export type Severity = 'error' | 'warning';

/** The thresholds of each rule, by its name. */
export interface Thresholds {
  readonly hotspot: {
    readonly minScore: number;
    readonly minCallers: number;
    readonly minCallees: number;
    /** In percent of the score at the base. */
    readonly minIncrease: number;
  };
  readonly 'new-cycle': {
    /** By how much an old cycle must grow, in percent of its size at the base. */
    readonly minIncrease: number;
  };
  readonly 'unstable-dependency': {
    readonly minCallers: number;
    readonly maxInstability: number;
    readonly minGap: number;
  };
  readonly 'deep-import': {
    /** How many new deep imports of one project it takes. */
    readonly minImports: number;
  };
}

export type RuleName = keyof Thresholds;

export interface GateOptions {
  readonly rules: { readonly [Name in RuleName]: Thresholds[Name] & { readonly severity: Severity | 'off' } };
  readonly exceptions: readonly GateException[];
}

/** It names either a symbol's id or a glob of paths. Without a rule, it holds for all of them. */
export interface GateException {
  readonly rule?: RuleName | undefined;
  readonly symbol?: string | undefined;
  readonly path?: string | undefined;
  readonly reason: string;
}

export interface Coupling {
  /** Ca: how many others depend on it. */
  readonly callers: number;
  /** Ce: how many others it depends on. */
  readonly callees: number;
  /** Ca·Ce: the number of ways in which a change can pass through it. */
  readonly score: number;
  /** Ce / (Ca + Ce), from 0 for what only has dependents to 1 for what has none. */
  readonly instability: number;
}

/** What each rule measured. */
export type Measurement =
  | {
      readonly rule: 'hotspot';
      readonly status: 'new' | 'worse';
      readonly symbol: string;
      readonly before: Coupling;
      readonly after: Coupling;
    }
  | {
      readonly rule: 'new-cycle';
      readonly status: 'new' | 'worse';
      readonly level: 'files' | 'projects';
      /** The shortest loop. It starts at the source of the import that closed it. */
      readonly loop: readonly string[];
      /** How many files or projects can all reach each other. */
      readonly before: number;
      readonly after: number;
    }
  | {
      readonly rule: 'unstable-dependency';
      readonly source: Coupling & { readonly project: string };
      readonly target: Coupling & { readonly project: string };
    }
  | { readonly rule: 'deep-import'; readonly project: string; readonly specifier: string };

export type Finding = Measurement & {
  /** Survives moved lines, and files that the change renames. */
  readonly id: string;
  readonly severity: Severity;
  readonly message: string;
  readonly file: string;
  readonly line: number;
  readonly evidence: readonly Step[];
};

export interface Verdict {
  /** Whether no finding is an error. */
  readonly passed: boolean;
  /** Errors first. */
  readonly findings: readonly Finding[];
  readonly excepted: readonly (Finding & { readonly reason: string })[];
  /** The exceptions whose subject no longer breaks a rule. */
  readonly staleExceptions: readonly GateException[];
  readonly impact: { readonly changedSymbols: number; readonly dependentSymbols: number };
  /** What the gate could not see in the changed files. */
  readonly unchecked: {
    readonly unparsedFiles: readonly { readonly file: string; readonly reason: string }[];
    readonly unresolvedReferences: number;
  };
}

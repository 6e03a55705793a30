import type { HeldRecord, RecordStatus } from './record';
import type { TargetId } from './test-target';

/** One link of the chain from a change to a test. */
export interface Step {
  readonly file: string;
  readonly line?: number;
  /** A symbol's id. */
  readonly symbol?: string;
  /** A phrase such as `changed`, `uses add` or `loads ./math`. */
  readonly note: string;
}

export type ReasonKind =
  /** The test file itself changed. */
  | 'test-changed'
  /** The test reaches a changed declaration. */
  | 'uses'
  /** The test loads a module whose load-time code changed. */
  | 'loads'
  /** The test's code reads, lists or spawns a changed file, or the file is its snapshot or mock. */
  | 'reads'
  | 'types'
  | 'package'
  | 'runner-config'
  /** Nx's inputs and implicit dependencies, or this plugin's options. */
  | 'declared'
  /** The test uses nothing that changed, and runs to show that a changed file still loads. */
  | 'witness'
  /** A record shows that the test used something which has changed. */
  | 'observed'
  /** The test failed, and nothing that it depends on has changed since. */
  | 'failed'
  /** Something could not be analysed. */
  | 'widened';

export interface Reason {
  readonly kind: ReasonKind;
  /** A phrase whose subject is the test, such as `uses add, which changed`. */
  readonly message: string;
  /** From the change to the test. */
  readonly chain: readonly Step[];
}

/** `proof` completes "The test is skipped: …". */
export type Decision =
  | { readonly runs: true; readonly reason: Reason }
  | { readonly runs: false; readonly by: 'proof' | 'record'; readonly proof: string };

export interface DecidedTest extends TargetId {
  readonly file: string;
  readonly decision: Decision;
  /** Missing where records were not asked, or could not have changed the decision. */
  readonly record?: RecordStatus | undefined;
}

export interface SelectedTest extends TargetId {
  readonly file: string;
  readonly reason: Reason;
}

export interface WholeTarget extends TargetId {
  readonly reason: string;
}

/** The verdict for one target that can be narrowed. Tests that are in neither list run. */
export interface TargetSelection extends TargetId {
  readonly runner: string;
  readonly enforcesCoverage: boolean;
  readonly selected: readonly string[];
  readonly skipped: readonly string[];
  /** Missing where records were not asked. */
  readonly records?: RecordsPart | undefined;
}

/** What records did to a target's verdict. It differs between machines, so Nx hashes none of it but `observed`. */
export interface RecordsPart {
  /** By test file, the records that hold. A file that is selected may have one too. */
  readonly held: Readonly<Record<string, HeldRecord>>;
  /** The files that would be skipped if there were no records. */
  readonly skippedWithout: readonly string[];
  /** The selected files whose record holds, and that run only for the browsers that cannot be recorded. */
  readonly passedWhereRecorded?: readonly string[] | undefined;
  /** What a selected file may leave in a shared global scope, since every file that can meet it is selected too. */
  readonly foreseenResidue?: readonly string[] | undefined;
  /** The changed files and the `$VARIABLES` that any record of its tests observed. */
  readonly observed: readonly string[];
  /** By test file, how long it took when it last ran. */
  readonly milliseconds: Readonly<Record<string, number>>;
}

export interface Selection {
  readonly changedFiles: readonly string[];
  /** The ids of the symbols that differ, as far as the tests load them. */
  readonly changedSymbols: readonly string[];
  /** Sorted by file, project and target. */
  readonly tests: readonly SelectedTest[];
  /** Every narrowable target that was asked about, affected or not. */
  readonly targets: readonly TargetSelection[];
  /** The affected targets that cannot be narrowed. */
  readonly wholeTargets: readonly WholeTarget[];
  readonly warnings: readonly string[];
}

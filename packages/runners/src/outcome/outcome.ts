import type { TargetId } from '@nx-impact/core/model';

/** How one test file ended, as its runner tells it. */
export interface FileResult {
  /** Absolute. */
  readonly path: string;
  readonly failed: boolean;
  readonly milliseconds: number;
}

export interface FileOutcome extends Omit<FileResult, 'path'> {
  /** From the workspace root. */
  readonly file: string;
  /** Whether the plan lists the file among those to skip. */
  readonly skippable: boolean;
}

/** The files that one start of a runner ran. A task may start its runner several times. */
export interface TaskOutcome extends TargetId {
  readonly files: readonly FileOutcome[];
}

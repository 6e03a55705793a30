import type { Both } from '@nx-impact/core/verify';
import type { Scratch } from '@nx-impact/runners/verify';
import type { ReadRevision, Verifiers } from './revisions';
import type { Stage } from './stage';

/** What every step in the scratch copy works with. */
export interface Work {
  readonly stage: Stage;
  readonly scratch: Scratch;
  readonly verifiers: Verifiers;
  readonly revisions: Both<ReadRevision>;
  progress(message: string): void;
}

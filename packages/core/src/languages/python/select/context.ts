import type { Snapshot } from '../../../model/snapshot';
import type { SourceRoots } from '../source-roots';
import type { Behaviour } from './behaviour';
import type { Names } from './names';
import type { Registration } from './registration';
import type { Session } from './session';

/** One revision's Python code. */
export interface Context {
  readonly snapshot: Snapshot;
  /** Undefined for a file that is missing or could not be parsed. */
  behaviourOf(file: string): Behaviour | undefined;
  readonly roots: SourceRoots;
  readonly names: Names;
  readonly registration: Registration;
  readonly session: Session;
  /** Whether a method counts only once its name is mentioned. */
  readonly members: boolean;
}

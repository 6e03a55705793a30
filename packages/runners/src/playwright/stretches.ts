// What a worker leaves for the reporter.
import type { Part } from '../record/events';
import { Notes, type Span } from '../servers/slices';

/** What a worker and its browsers did in a span of time. */
export interface Stretch extends Span, Part {
  readonly worker: number;
  /** The absolute path of the spec file that it did this for. */
  readonly file: string | undefined;
  readonly testId?: string | undefined;
  /** Whether the worker's later tests may depend on it too. */
  readonly lasts: boolean;
  /** Whether its earlier tests do as well: a teardown can fail the run, whichever file made the fixture. */
  readonly isForAll?: boolean;
  /** Whether it may have used a server. */
  readonly usesServers: boolean;
}

export const stretches = new Notes<Stretch>('stretches');

import type { Gap, ScriptRun } from '@nx-impact/core/model';

export type EventKind =
  /** These have an absolute path. That of a `list` ends in `/**` if it went to any depth. */
  | 'read'
  | 'probe'
  | 'list'
  /** A module. All of it counts as having run, unless the same part has a run of it. */
  | 'load'
  | 'addon'
  /** A module of which code may have run while nothing could watch. */
  | 'unseen'
  /** A module of which any export may have been used. */
  | 'expose'
  /** This has the name of a module, which was looked for in places that are not known. */
  | 'seek'
  /** What was there before is gone, so later reads of the path, or below it, depend on nothing. */
  | 'write'
  /** A symbolic link that was made. */
  | 'link'
  /** These have the name of a variable. */
  | 'variable'
  | 'assign'
  /** All variables were listed. */
  | 'copy'
  /** These have an address, such as `port 4200`. */
  | 'serve'
  | 'connect'
  /** This has the id of a ticket. */
  | 'child'
  | 'gap';

/** The first time that a process did one thing. */
export interface Event {
  readonly kind: EventKind;
  readonly value: string;
  /** On a clock that all processes of the machine share. */
  readonly time: number;
  /** For a probe, and a write that would have kept it: what was there. For a link: where it leads. */
  readonly found?: string | undefined;
  /** For a gap. A child is this gap too, unless `entries` processes or threads took its ticket. */
  readonly gap?: Gap | undefined;
  readonly entries?: number | undefined;
}

/** What one process or thread saw in some stretch of time. Its runs name the scripts of its session. */
export interface Part {
  readonly events: readonly Event[];
  readonly runs: readonly ScriptRun[];
  /** Only some of the file's tests ran, which its result does not show. */
  readonly isPartial?: boolean | undefined;
}

// A test may replace the clock.
const nanoseconds = process.hrtime.bigint;

export function now(): number {
  return Number(nanoseconds() / 1000n);
}

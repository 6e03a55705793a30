// Where the hooks of a thread put what they see.
import { attempt, type Gap } from '@nx-impact/core/model';
import { now, type Event, type EventKind } from '../events';
import type { Session } from '../session';
import { perThread } from './per-thread';

export interface LogOptions {
  /** Whether a call is the runner's own. It gets the nearest caller's file, and those of all callers. */
  readonly isRunner?: ((caller: string, callers: readonly string[]) => boolean) | undefined;
  /** Whether the runner's read of a file is accounted for in another way. */
  readonly isModelled?: ((path: string) => boolean) | undefined;
  /** Hears of each use as it is made, even of one that has been noted before. */
  readonly onUse?: ((kind: EventKind, value: string) => void) | undefined;
  /** Whether only reads matter, and not which paths were looked for or listed. */
  readonly wantsOnlyReads?: boolean | undefined;
  readonly onEvent?: ((event: Event) => void) | undefined;
}

type Details = Pick<Event, 'found' | 'gap' | 'entries'>;

export class Log {
  private readonly events = new Map<string, Event>();

  constructor(
    readonly session: Session,
    readonly options: LogOptions,
  ) {}

  has(kind: EventKind, value: string): boolean {
    return this.events.has(`${kind} ${value}`);
  }

  /** As `has`, for a use that is being made. */
  repeats(kind: EventKind, value: string): boolean {
    const isKnown = this.has(kind, value);
    if (isKnown) this.tell(kind, value);
    return isKnown;
  }

  note(kind: EventKind, value = '', details?: Details): void {
    this.tell(kind, value);
    if (this.has(kind, value)) return;
    const event = { kind, value, time: now(), ...details };
    this.events.set(`${kind} ${value}`, event);
    this.options.onEvent?.(event);
  }

  gap(kind: Gap['kind'], note: string): void {
    this.note('gap', note, { gap: { kind, note } });
  }

  all(): Event[] {
    return [...this.events.values()];
  }

  private tell(kind: EventKind, value: string): void {
    const { onUse } = this.options;
    if (onUse) attempt(() => unobserved(() => onUse(kind, value)));
  }
}

const state = perThread('logs', () => ({ open: [] as Log[], pauses: 0 }));

/** The innermost log that is open, unless the recorder itself is at work. */
export function currentLog(): Log | undefined {
  return state.pauses > 0 ? undefined : state.open.at(-1);
}

export function openLog(log: Log): void {
  state.open.push(log);
}

export function closeLog(log: Log): void {
  state.open = state.open.filter((other) => other !== log);
}

/** Runs synchronous work that no test depends on. */
export function unobserved<Result>(work: () => Result): Result {
  state.pauses++;
  try {
    return work();
  } finally {
    state.pauses--;
  }
}

/** Runs a hook's own work. If that fails, the test goes on, and its record says that it is incomplete. */
export function withLog<Result>(work: (log: Log) => Result): Result | undefined {
  const log = currentLog();
  if (!log) return undefined;
  return unobserved(() => {
    try {
      return work(log);
    } catch {
      log.gap('other', 'makes a call that the recorder could not follow');
      return undefined;
    }
  });
}

/** Whether no log is open inside another, as that of a test file is inside that of its runner. */
export function isOutermostLog(): boolean {
  return state.open.length <= 1;
}

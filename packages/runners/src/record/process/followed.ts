// Whether this thread is the child of a test.
import { perThread } from './per-thread';

interface Followed {
  readonly root: string;
  readonly isShared: boolean;
}

const state = perThread('followed', (): { followed?: Followed } => ({}));

export function markFollowed(followed: Followed): void {
  state.followed ??= followed;
}

/** Undefined unless a test's ticket has entered this thread. */
export function asFollowed(): Followed | undefined {
  return state.followed;
}

// Watches what runs outside the sandboxes, for all files alike: global setup, transformers and environments.
import {
  COMMON,
  leavePart,
  observe,
  perThread,
  quietly,
  watchRequests,
  type Observer,
  type Session,
} from '../../record';
import { isJestsOutside } from './toolchain';

const state = perThread('jest-outside', () => ({
  watch: undefined as { session: Session; observer: Observer } | undefined,
  /** The modules that a part has named. */
  known: new Set<string>(),
  isLost: false,
}));

export function watchOutside(session: Session): Observer {
  const observer = observe(session, { isRunner: (...callers) => isJestsOutside(session.root, ...callers) });
  watchRequests();
  state.watch = { session, observer };
  return observer;
}

/** The session that this thread is recording for. */
export function watchedSession(): Session | undefined {
  return state.watch?.session;
}

/** Leaves what was seen so far. Returns whether all that this thread ever saw has been left. */
export function stopWatchingOutside(): boolean {
  if (!state.watch) return !state.isLost;
  const { session, observer } = state.watch;
  state.watch = undefined;
  // Node's cache also has the modules that were loaded before the watch began.
  for (const path of Object.keys(require.cache)) {
    const key = `${session.folder} ${path}`;
    if (!state.known.has(key) && !path.startsWith(__dirname)) observer.note('load', path);
    state.known.add(key);
  }
  const isLeft = quietly(() => (leavePart(session, COMMON, { events: observer.stop(), runs: [] }), true));
  state.isLost ||= !isLeft;
  return !state.isLost;
}

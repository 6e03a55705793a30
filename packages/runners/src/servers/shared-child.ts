// A process that a global setup starts is followed like any child. Once it serves, it outlives the test files, and
// what it runs for its clients is told in slices, so that it counts only for the files that were running.
import { randomUUID } from 'node:crypto';
import type { ScriptRun } from '@nx-impact/core/model';
import { type Event, now } from '../record/events';
import type { Session } from '../record/session';
import { answerCuts, beforeFirstClient, leaveLastSlice } from './answer';
import { serverSlices, type Slice } from './slices';

export interface SharedChild {
  onEvent(event: Event): void;
  end(): void;
}

/** `take` gives what has run since it was last called. `leaveStartUp` is called once, with all before the first client. */
export function serveInSlices(
  { folder }: Session,
  take: () => ScriptRun[],
  leaveStartUp: (runs: ScriptRun[]) => void,
): SharedChild {
  const id = randomUUID();
  const served: Event[] = [];
  let from: number | undefined;

  const cut = (): Slice => {
    const runs = take();
    const to = now();
    if (from === undefined) leaveStartUp(runs);
    // The journal has all else that the process does, for every file alike.
    const slice = { process: id, from: from ?? to, to, lasts: false, events: served, runs: from ? runs : [] };
    from = to;
    return slice;
  };
  const leave = () => serverSlices.leave(folder, cut());
  return {
    onEvent(event) {
      if (event.kind !== 'serve' || served.push(event) > 1) return;
      answerCuts(folder, { process: id, since: now() }, leave);
      beforeFirstClient(leave);
    },
    end: () => (served.length > 0 ? leaveLastSlice(folder, cut()) : leaveStartUp(take())),
  };
}

import { randomUUID } from 'node:crypto';
import { watchModules } from '../record/child/modules';
import { startCounting, takeCounts } from '../record/counts';
import { type Event, now } from '../record/events';
import { isOwnPath } from '../record/process/callers';
import { type LogOptions, unobserved } from '../record/process/log';
import { observe } from '../record/process/observer';
import { watchStringified } from '../record/process/watch-text';
import { type Compiled, runOf } from '../record/scripts';
import type { Session } from '../record/session';
import type { Slice } from './slices';

export interface Slicer {
  readonly process: string;
  readonly since: number;
  /** What the thread has done since the last cut. */
  cut(): Slice;
}

/** Playwright imports each ES module under this ending first, which names no file and yields an empty module. */
const PREFLIGHT = '.esm.preflight';

/** Watches this thread from now on. */
export function startSlicing(session: Session, options: LogOptions): Slicer {
  const id = randomUUID();
  const since = now();
  const runsOf = watchModules(session, true);
  startCounting();
  let observer = observe(session, options);
  let from = since;
  const stringifiedAmong = watchStringified(globalThis);
  const modules = new Map<string, Compiled>();

  const countedRuns = () => {
    try {
      return unobserved(() => {
        const counts = takeCounts().filter(({ url }) => !url.endsWith(PREFLIGHT));
        const runs = runsOf(counts, (counted) =>
          counted.forEach((module) => modules.set(module.path, module)),
        );
        // A function that is sent to a page as text runs where no count shows it.
        const sent = stringifiedAmong([...modules.values()]).flatMap((path) => modules.get(path) ?? []);
        return [...runs, ...sent.map((module) => ({ ...runOf(session, [], module), idle: [] }))];
      });
    } catch {
      observer.gap('other', 'uses a process whose coverage something else takes');
      return [];
    }
  };
  const loadsCode = ({ kind, value }: Event) => kind === 'load' && isOwnPath(session.root, value);
  return {
    process: id,
    since,
    cut() {
      const runs = countedRuns();
      const events = observer.stop().filter(({ value }) => !value.endsWith(PREFLIGHT));
      observer = observe(session, options);
      const slice = {
        process: id,
        from,
        to: now(),
        lasts: from === since || events.some(loadsCode),
        events,
        runs,
      };
      from = slice.to;
      return slice;
    },
  };
}

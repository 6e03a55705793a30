import Module from 'node:module';
import threads, { type WorkerOptions } from 'node:worker_threads';
import { callerOf, isRunners } from './callers';
import { unobserved, withLog } from './log';
import { issueTicket, PRELOAD, TICKET } from './tickets';
import { withoutStandIns } from './watch-variables';
import { wrap } from './wrap';

const { setEnvironmentData } = threads;
const NOT_ENTERED = { kind: 'thread', note: 'starts a thread that the recorder could not enter' } as const;

export function watchThreads(): void {
  threads.Worker = new Proxy(threads.Worker, {
    construct(Worker, [script, given]: [unknown, WorkerOptions | undefined], newTarget) {
      const workerData = withoutStandIns(given?.workerData);
      const options = workerData === given?.workerData ? given : { ...given, workerData };
      const start = (used: unknown) => unobserved(() => Reflect.construct(Worker, [script, used], newTarget));
      const ticket = withLog((log) => {
        if (isRunners(log)) return undefined;
        const issued = issueTicket(log.session);
        log.note('child', issued.id, { gap: NOT_ENTERED, entries: 1 });
        return issued;
      });
      if (!ticket) return start(options);

      setEnvironmentData(TICKET, ticket);
      try {
        return start({
          ...options,
          execArgv: ['--require', PRELOAD, ...(options?.execArgv ?? process.execArgv)],
        });
      } catch {
        // A thread may inherit flags that it cannot be given. If the fault is the test's, it is thrown again.
        return start(options);
      } finally {
        setEnvironmentData(TICKET, undefined as never);
      }
    },
  });

  // Module hooks run in a thread that Node starts by itself.
  wrap(Module, 'register', (call, args) => {
    withLog((log) => callerOf(log) === 'test' && log.gap('thread', 'registers module hooks'));
    return call(...args);
  });
}

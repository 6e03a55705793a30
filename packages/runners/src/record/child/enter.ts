// The entry that the preload requires. It never listens for a signal, which would change how the child dies.
import { serveInSlices, type SharedChild } from '../../servers/shared-child';
import { startCounting, takeCounts } from '../counts';
import { markFollowed } from '../process/followed';
import { unobserved } from '../process/log';
import { observe } from '../process/observer';
import { absolute } from '../process/originals';
import type { Ticket } from '../process/tickets';
import { watchStringified } from '../process/watch-text';
import { wrap } from '../process/wrap';
import { quietly } from '../quietly';
import type { Compiled } from '../scripts';
import { openJournal } from './journal';
import { watchModules } from './modules';

export function enter(ticket: Ticket): void {
  const write = openJournal(ticket);
  const runsOf = watchModules(ticket.session);
  let shared: SharedChild | undefined;
  const observer = observe(ticket.session, { onEvent: (event) => (write(event), shared?.onEvent(event)) });
  markFollowed({ root: ticket.session.root, isShared: ticket.isShared === true });

  // Node reads these by itself.
  const flags = process.execArgv.join('\0');
  const allFlags = `${flags} ${process.env['NODE_OPTIONS']}`;
  for (const [, path = ''] of flags.matchAll(/--env-file(?:-if-exists)?[=\0]([^\0]+)/g))
    observer.note('read', absolute(path));
  if (/--(experimental-)?loader\b/.test(allFlags)) observer.gap('thread', 'registers module hooks');

  // With no runs, all that was loaded counts as having run.
  const nodeTakesCounts =
    allFlags.includes('--experimental-test-coverage') || unobserved(() => process.env['NODE_V8_COVERAGE']);
  if (!nodeTakesCounts) {
    startCounting({ once: !ticket.isShared });
    const stringifiedAmong = watchStringified(globalThis);
    const noteTexts = (modules: Compiled[]) =>
      stringifiedAmong(modules).forEach((path) => observer.note('read', path));
    const take = () => unobserved(() => runsOf(takeCounts(), noteTexts));
    if (ticket.isShared) shared = serveInSlices(ticket.session, take, (runs) => write({ runs }));
    atLastMoment(() => quietly(() => (shared ? shared.end() : write({ runs: take() }))));
  }
  write('entered');
}

/** Calls `finish` after all that listens for the exit. Libraries do their part of that in wrappers of `emit`. */
export function atLastMoment(finish: () => void): void {
  let isFinished = false;
  const finishOnce = () => {
    if (!isFinished) finish();
    isFinished = true;
  };
  let outermost: unknown;
  const wrapEmit = () => {
    wrap(process, 'emit', (call, args) => {
      if (args[0] === 'beforeExit' && process.emit !== outermost) wrapEmit();
      const result = call(...args);
      if (args[0] === 'exit' && process.emit === wrapper) finishOnce();
      return result;
    });
    const wrapper = process.emit;
    outermost = wrapper;
  };
  wrapEmit();
  wrap(process, 'reallyExit', (call, args) => {
    finishOnce();
    return call(...args);
  });
}

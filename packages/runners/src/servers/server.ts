// The entry that records a server. Servers are killed, not ended, so the tests ask for slices as they go.
import { ChildProcess } from 'node:child_process';
import { attempt } from '@nx-impact/core/model';
import { atLastMoment } from '../record/child/enter';
import type { Event } from '../record/events';
import { isOwnPath, packageOf } from '../record/process/callers';
import { unobserved } from '../record/process/log';
import { wrap } from '../record/process/wrap';
import type { Session } from '../record/session';
import { answerCuts, aroundBlockingCalls, beforeFirstClient, leaveLastSlice } from './answer';
import { serverVariables } from './environment';
import { startSlicing } from './slicer';
import { serverSlices, type Slice } from './slices';
import { asFollowed } from '../record/process/followed';

/** These keep what they have compiled, so the code that they ran for one request serves all later ones. */
const BUNDLER = /^(vite|rolldown-vite|webpack|@rspack\/core|next|@angular\/build|parcel)$/;

export function enterServer({ root, folder }: Session): void {
  // A process that a test's own ticket has entered is accounted for there.
  if (asFollowed()) return;
  const session = { root, folder };
  let isBundler = false;
  let isRegistered = false;
  let isNx = false;
  let cuts = 0;
  // How a server finds and compiles its code follows from the sources, and Nx's channels lead to no part of the app.
  const matters = ({ kind, value }: Event) =>
    !/^(probe|list|addon)$/.test(kind) && !(isNx && kind === 'connect' && value.startsWith('path '));
  const cut = (): Slice => {
    const { events, lasts, ...slice } = slicer.cut();
    return { ...slice, events: events.filter(matters), lasts: lasts || isBundler, isSecond: ++cuts === 2 };
  };
  const leave = () => serverSlices.leave(folder, cut());

  // A process matters once it listens or loads the workspace's code. A compiler's helper does neither.
  const onEvent = ({ kind, value }: Event) => {
    isBundler ||= kind === 'load' && BUNDLER.test(packageOf(value));
    isNx ||= kind === 'load' && packageOf(value) === 'nx';
    if (isRegistered || !(kind === 'serve' || (kind === 'load' && isOwnPath(root, value)))) return;
    isRegistered = true;
    answerCuts(folder, slicer, leave);
  };
  // To the recorder, all of a server is a runner: what it compiles, looks for and starts is judged from the sources.
  const slicer = startSlicing(session, { isRunner: () => true, wantsOnlyReads: true, onEvent });
  followChildren(session, () => true);
  beforeFirstClient(leave);
  aroundBlockingCalls(folder, () => (isRegistered ? cut() : undefined));
  atLastMoment(() => isRegistered && attempt(() => leaveLastSlice(folder, cut())));
}

/** Has the recorder enter the Node processes that this one starts, whichever variables they are given. */
export function followChildren(session: Session, isServer: (args: readonly string[]) => boolean): void {
  wrap(ChildProcess.prototype, 'spawn', (call, [options]) => {
    const { args = [], envPairs = [] }: { args?: string[]; envPairs?: string[] } = options;
    if (!isServer(args)) return call(options);
    const given = Object.fromEntries(envPairs.map((pair) => pair.split(/(?<!^)=(.*)/s, 2)));
    const env = { ...given, ...unobserved(() => serverVariables(session, given)) };
    return call({ ...options, envPairs: Object.entries(env).map((pair) => pair.join('=')) });
  });
}

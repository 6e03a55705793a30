// The entry that records a server. Servers are killed, not ended, so the tests ask for slices as they go.
import { ChildProcess } from 'node:child_process';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { attempt } from '@nx-impact/core/model';
import { atLastMoment } from '../record/child/enter';
import type { Event } from '../record/events';
import { isOwnPath, packageOf } from '../record/process/callers';
import { unobserved } from '../record/process/log';
import { wrap } from '../record/process/wrap';
import type { Session } from '../record/session';
import { serverVariables } from './environment';
import { type Slicer, startSlicing } from './slicer';
import { registrations, serverSlices, type Slice } from './slices';

/** These keep what they have compiled, so the code that they ran for one request serves all later ones. */
const BUNDLER = /^(vite|rolldown-vite|webpack|@rspack\/core|next|@angular\/build|parcel)$/;

export function enterServer({ root, folder }: Session): void {
  // A process that a test's own ticket has entered is accounted for there.
  if (Object.hasOwn(globalThis, Symbol.for('nx-impact.followed'))) return;
  const session = { root, folder };
  let isBundler = false;
  let isRegistered = false;
  let isNx = false;
  const isNxChannel = ({ kind, value }: Event) => isNx && kind === 'connect' && value.startsWith('path ');
  const leave = (extra: Partial<Slice> = {}) => {
    const { events, lasts, ...slice } = slicer.cut();
    const own = events.filter((event) => !isNxChannel(event));
    serverSlices.leave(folder, { ...slice, events: own, lasts: lasts || isBundler, ...extra });
  };

  // A process matters once it listens or loads the workspace's code. A compiler's helper does neither.
  const onEvent = ({ kind, value }: Event) => {
    isBundler ||= kind === 'load' && BUNDLER.test(packageOf(value));
    isNx ||= kind === 'load' && packageOf(value) === 'nx';
    if (isRegistered || !(kind === 'serve' || (kind === 'load' && isOwnPath(root, value)))) return;
    isRegistered = true;
    answerCuts(folder, slicer, leave);
  };
  // To the recorder, all of a server is a runner: what it compiles, looks for and starts is judged from the sources.
  const slicer = startSlicing(session, { isRunner: () => true, onEvent });
  followChildren(session, () => true);
  atLastMoment(() => isRegistered && attempt(() => leave({ isLast: true })));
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

/** Whoever connects makes the process leave a slice, and is told nothing but that it has. */
export function answerCuts(folder: string, { process: id, since }: Slicer, leave: () => void): void {
  unobserved(() => {
    const address = addressOf(`nx-impact-${id}`);
    const listener = createServer((socket) => {
      attempt(leave);
      socket.on('error', () => {}).destroy();
    });
    listener.on('error', () => {});
    listener.listen({ path: address, exclusive: true }).unref();
    attempt(() => registrations.leave(folder, { process: id, address, since }));
  });
}

/** Where it can be, a name that leaves no file behind when the server is killed. */
function addressOf(name: string): string {
  if (process.platform === 'win32') return `\\\\.\\pipe\\${name}`;
  return process.platform === 'linux' ? `\0${name}` : join(tmpdir(), name);
}

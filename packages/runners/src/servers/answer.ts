// The server's side of a cut.
import childProcess from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import { createServer, Server } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { attempt } from '@nx-impact/core/model';
import { now } from '../record/events';
import { writeWhole } from '../record/write-whole';
import { currentLog, unobserved } from '../record/process/log';
import { wrap } from '../record/process/wrap';
import { lastCutFile, type Registration, registrations, serverSlices, type Slice } from './slices';

/** Whoever connects makes the process call `cut`, and is told nothing. */
export function answerCuts(
  folder: string,
  { process: id, since }: Pick<Registration, 'process' | 'since'>,
  cut: () => void,
): void {
  unobserved(() => {
    const address = addressOf(`nx-impact-${id}`);
    const listener = createServer((socket) => {
      attempt(cut);
      attempt(() => writeWhole(lastCutFile(folder, id), String(now())));
      socket.on('error', () => {}).destroy();
    });
    listener.on('error', () => {});
    listener.listen({ path: address, exclusive: true }).unref();
    attempt(() => registrations.leave(folder, { process: id, pid: process.pid, address, since }));
  });
}

/** No one has to wait for a process that has told all. */
export function leaveLastSlice(folder: string, slice: Slice): void {
  serverSlices.leave(folder, { ...slice, isLast: true });
  writeWhole(lastCutFile(folder, slice.process), String(Infinity));
}

/** A launcher that waits for its child can answer nothing, so it tells beforehand that it has nothing to tell. */
export function aroundBlockingCalls(folder: string, cut: () => Slice | undefined): void {
  const tell = (isBlocked: boolean) =>
    attempt(() => {
      const slice = cut();
      if (!slice) return;
      serverSlices.leave(folder, { ...slice, isBlocked });
      writeWhole(lastCutFile(folder, slice.process), String(isBlocked ? Infinity : now()));
    });
  for (const name of ['spawnSync', 'execSync', 'execFileSync']) {
    wrap(childProcess, name, (call, args) => {
      // The recorder asks git for files itself, in the middle of a cut.
      if (!currentLog()) return call(...args);
      tell(true);
      try {
        return call(...args);
      } finally {
        tell(false);
      }
    });
  }
  syncBuiltinESMExports();
}

/** A server has started up when its first client comes. Tests of Jest and Vitest ask for no cut before that. */
export function beforeFirstClient(cut: () => void): void {
  let hasClient = false;
  wrap(Server.prototype, 'emit', (call, args, server: Server) => {
    if (args[0] === 'connection' && !hasClient && typeof server.address() === 'object') {
      hasClient = true;
      attempt(cut);
    }
    return call(...args);
  });
}

/** Where it can be, a name that leaves no file behind when the server is killed. */
function addressOf(name: string): string {
  if (process.platform === 'win32') return `\\\\.\\pipe\\${name}`;
  return process.platform === 'linux' ? `\0${name}` : join(tmpdir(), name);
}

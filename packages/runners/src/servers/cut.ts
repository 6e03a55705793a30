import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { attempt } from '@nx-impact/core/model';
import { now } from '../record/events';
import { unobserved } from '../record/process/log';
import { deaths, lastCutFile, type Registration, registrations } from './slices';

/** A server that is busy for longer cuts later, and its slice then counts for more tests. */
const PATIENCE_MICROSECONDS = 5_000_000;
/** An idle server answers within a millisecond. To ask a busy one as often would take the processor from it. */
const LONGEST_PAUSE_MILLISECONDS = 16;
const gone = new Set<string>();
/** When each server was last waited for. One that has not answered since is not waited for again. */
const lastAsked = new Map<string, number>();

/** Has every server that is recorded in these folders leave a slice. It blocks, so that no test can begin meanwhile. */
export function cutServers(folders: readonly string[]): void {
  unobserved(() => {
    const asked = now();
    const waits = folders.flatMap((folder) =>
      registrations
        .read(folder)
        .filter((server) => !gone.has(server.process))
        .map((server) => ask(folder, server, asked)),
    );
    const pause = new Int32Array(new SharedArrayBuffer(4));
    for (const isDone of waits) {
      for (let round = 0; !isDone() && now() < asked + PATIENCE_MICROSECONDS; round++)
        Atomics.wait(pause, 0, 0, Math.min(2 ** round, LONGEST_PAUSE_MILLISECONDS));
    }
  });
}

/** The result says whether the server has answered, or has ended. */
function ask(folder: string, server: Registration, asked: number): () => boolean {
  const noteDeath = () => {
    if (!gone.has(server.process))
      attempt(() => deaths.leave(folder, { process: server.process, time: now() }));
    gone.add(server.process);
    return true;
  };
  // Node connects to such an address at once, without waiting for the next turn of the event loop.
  const socket = connect(server.address).unref().resume();
  socket.on('error', ({ code }: NodeJS.ErrnoException) => {
    if (code === 'ECONNREFUSED' || code === 'ENOENT') noteDeath();
  });
  const lastCut = () => Number(attempt(() => readFileSync(lastCutFile(folder, server.process), 'utf8')));
  // The signal 0 only asks whether the process is there.
  const isAlive = () => attempt(() => process.kill(server.pid, 0)) === true;
  const earlier = lastAsked.get(server.process);
  if (earlier !== undefined && !(lastCut() > earlier)) return () => true;
  lastAsked.set(server.process, asked);
  return () => lastCut() > asked || (!isAlive() && noteDeath());
}

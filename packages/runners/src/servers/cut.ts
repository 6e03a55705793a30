import { connect } from 'node:net';
import { now } from '../record/events';
import { unobserved } from '../record/process/log';
import { deaths, type Registration, registrations } from './slices';

/** A server that is busy for longer cuts later, and its slice then counts for more tests. */
const PATIENCE_MILLISECONDS = 5000;
const gone = new Set<string>();

/** Has every server that is recorded in these folders leave a slice. */
export async function cutServers(folders: readonly string[]): Promise<void> {
  const asked = folders.flatMap((folder) => registrations.read(folder).map((server) => cut(folder, server)));
  await Promise.all(asked);
}

function cut(folder: string, { process: id, address }: Registration): Promise<void> {
  if (gone.has(id)) return Promise.resolve();
  return new Promise((resolve) => {
    const socket = unobserved(() => connect(address));
    socket.setTimeout(PATIENCE_MILLISECONDS, () => socket.destroy());
    socket.on('error', ({ code }: NodeJS.ErrnoException) => {
      if (code !== 'ECONNREFUSED' && code !== 'ENOENT') return;
      gone.add(id);
      deaths.leave(folder, { process: id, time: now() });
    });
    socket.on('close', () => resolve()).resume();
  });
}

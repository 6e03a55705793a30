import { spawnSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { execa } from 'execa';
import which from 'which';
import type { Server } from '../model/language-server';

export interface ServerProcess {
  readonly stdin: Writable;
  readonly stdout: Readable;
  /** Resolves, to a phrase for the user, once the server has gone. */
  readonly ended: Promise<string>;
  /** Ends the server and all that it started. */
  kill(): Promise<void>;
}

const OWN_FOLDERS = ['node_modules/.bin', '.venv/bin', '.venv/Scripts', 'vendor/bin'];
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** The workspace's own copy, or else the one on the PATH. */
export async function findServer(root: string, { program, version }: Server): Promise<string | undefined> {
  const path = [...OWN_FOLDERS.map((folder) => join(root, folder)), process.env['PATH']].join(delimiter);
  const file = await which(program, { path, nothrow: true });
  if (!file || !version) return file ?? undefined;
  const { stdout } = await execa(file, ['--version'], { reject: false, timeout: 20_000 });
  return version.test(stdout) ? file : undefined;
}

export function startProcess(root: string, file: string, { args, env }: Server): ServerProcess {
  const isWindows = process.platform === 'win32';
  // In a group of its own, so that one signal reaches its children too.
  const child = execa(file, args, {
    cwd: root,
    env: env ?? {},
    detached: !isWindows,
    buffer: false,
    reject: false,
  });
  let complaint = '';
  child.stderr.on('data', (chunk) => (complaint = `${complaint}${chunk}`.slice(-2000)));
  const ended = new Promise<string>((resolve) => {
    child.once('error', (error) => resolve(`could not be started (${error.message})`));
    child.once('exit', (code, signal) => {
      const lastLine = complaint.trim().split('\n').at(-1)!.slice(0, 200);
      resolve(`ended with ${signal ?? `exit code ${code}`}${lastLine && ` (${lastLine})`}`);
    });
  });

  const killAll = () => {
    if (child.pid === undefined) return;
    if (isWindows) return void spawnSync('taskkill', ['/pid', String(child.pid), '/t', '/f']);
    try {
      process.kill(-child.pid, 'SIGKILL');
    } catch {
      // The whole group has ended already.
    }
  };
  const onSignal = (signal: NodeJS.Signals) => {
    killAll();
    process.kill(process.pid, signal);
  };
  process.once('exit', killAll);
  for (const signal of SIGNALS) process.once(signal, onSignal);

  return {
    stdin: child.stdin,
    stdout: child.stdout,
    ended,
    async kill() {
      killAll();
      await ended;
      process.off('exit', killAll);
      for (const signal of SIGNALS) process.off(signal, onSignal);
    },
  };
}

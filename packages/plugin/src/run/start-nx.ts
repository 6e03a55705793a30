import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { UserError } from '@nx-impact/core/model';
import { nxScript } from '../tasks/installed-nx';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** Nx exits with the code of SIGINT whenever a task was not started, as when one that it depends on failed. */
const INCOMPLETE = 130;
const SIGNALLED = 128;

/** Runs Nx to its end, and resolves to whether it passed. A signal to this process is passed on to it. */
export async function startNx(
  root: string,
  args: readonly string[],
  env: NodeJS.ProcessEnv,
): Promise<boolean> {
  const line = [nxScript(root), ...args];
  const received: NodeJS.Signals[] = [];
  const forward = (signal: NodeJS.Signals) => {
    received.push(signal);
    child.kill(signal);
  };
  for (const signal of SIGNALS) process.on(signal, forward);
  const child = spawn(process.execPath, line, { cwd: root, env, stdio: 'inherit' });
  const [code, killedBy] = await once(child, 'close').finally(() => {
    for (const signal of SIGNALS) process.off(signal, forward);
  });

  const [signal] = received;
  // Callers clean up first. Dying of the signal afterwards tells a shell's loop to stop too.
  if (signal) process.once('exit', () => process.kill(process.pid, signal));
  if (signal || killedBy || (code >= SIGNALLED && code !== INCOMPLETE))
    throw new UserError('Nx was interrupted: run the command again.');
  return code === 0;
}

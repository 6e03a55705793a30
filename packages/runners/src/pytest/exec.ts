// Under Nx's daemon a hook cannot be sure of the shell's PYTHONPATH, so it must not set that. A task can extend its own.
import { constants } from 'node:os';
import { execa } from 'execa';
import { UserError } from '@nx-impact/core/model';
import { pythonPathWithPlugin } from './plugin-path';

/** A shell adds a signal's number to this. */
const SIGNALLED = 128;

/** Runs a program in which pytest finds the plugin, and resolves to its exit code. */
export async function execWithPlugin(program: string, args: readonly string[]): Promise<number> {
  const env = { PYTHONPATH: pythonPathWithPlugin(process.env) };
  // A terminal and Nx send this to the child too, and a second one would cut pytest's teardown short.
  process.on('SIGINT', () => {});
  // Listening comes first, or a signal could end this process and leave the child running.
  for (const signal of ['SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  const child = execa(program, args, { env, stdio: 'inherit', reject: false, forceKillAfterDelay: false });

  const { exitCode, signal, code } = await child;
  if (signal) return SIGNALLED + constants.signals[signal];
  if (exitCode !== undefined) return exitCode;
  throw new UserError(`Could not start ${program} (${code}): install it, or put its folder on PATH.`);
}

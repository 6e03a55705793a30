import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { debuglog } from 'node:util';
import { attempt } from '@nx-impact/core/model';
import type { Harness, Report } from './verifier';

export interface Launch {
  readonly program: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  /** Whether it talks on its standard streams, or on descriptor 3. */
  readonly channel: 'standard' | 'extra';
  readonly deadline: number;
}

const debug = debuglog('nx-impact');

/**
 * Starts a process that exchanges lines of JSON. Node's own channel would not do: Python has none, and under Vitest
 * the code runs in a thread, which cannot reach it. Captured values pass through here, and are never on a disk.
 */
export function startHarness({ program, args, cwd, env, channel, deadline }: Launch): Harness {
  const output = debug.enabled ? 2 : 'ignore';
  const child = spawn(program, args, {
    cwd,
    env,
    stdio: channel === 'standard' ? ['pipe', 'pipe', output] : ['ignore', output, output, 'pipe'],
  });
  const requests = child.stdio[channel === 'standard' ? 0 : 3] as Writable;
  const input = child.stdio[channel === 'standard' ? 1 : 3] as Readable;
  const reports: Report[] = [];
  let hasEnded = false;
  let wake = () => {};
  const kill = () => void child.kill('SIGKILL');
  const ended = new Promise<void>((resolve) =>
    child.on('close', () => resolve()).on('error', () => resolve()),
  ).then(() => {
    hasEnded = true;
    process.off('exit', kill);
    wake();
  });
  process.on('exit', kill);
  // A process that a compiler started may hold the pipe open after its parent has gone.
  child.on('exit', () => setTimeout(() => input.destroy(), 200).unref());
  // A broken pipe means that the process has ended, which `close` reports.
  requests.on('error', () => {});
  createInterface({ input })
    .on('error', () => {})
    .on('line', (line) => {
      const report = attempt(() => JSON.parse(line) as Report);
      if (report?.kind) reports.push(report);
      wake();
    });

  const stop = () => (kill(), ended);
  return {
    send: (request) => void requests.write(`${JSON.stringify(request)}\n`),
    stop,
    async next(milliseconds) {
      if (reports.length > 0) return reports.shift();
      const timer = setTimeout(kill, Math.max(0, Math.min(milliseconds, deadline - Date.now())));
      while (reports.length === 0 && !hasEnded) await new Promise<void>((resolve) => (wake = resolve));
      clearTimeout(timer);
      return reports.shift();
    },
  };
}

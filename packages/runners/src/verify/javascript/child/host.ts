// The entry of a harness. It has the project's own runner run the files of one job.
import { Worker } from 'node:worker_threads';
import type { Job } from '../job';
import { receive, report } from './channel';
import { runJest } from './run-jest';
import { runVitest } from './run-vitest';
import { firstLineOf } from './serve';

/** The limit on the heap does not cover buffers. */
const MAX_RESIDENT_BYTES = 3 * 2 ** 30;

/** A thread of its own, because the user's code may block every other. It also ends a harness whose parent was killed. */
const WATCHDOG = `
  const parent = process.ppid;
  setInterval(() => {
    if (process.memoryUsage.rss() > ${MAX_RESIDENT_BYTES} || process.ppid !== parent) process.kill(process.pid, 'SIGKILL');
  }, 100);`;

async function main(): Promise<void> {
  new Worker(WATCHDOG, { eval: true, env: {}, execArgv: [] });
  const job = receive<Job>();
  try {
    const firstError = await (job.runner === 'jest' ? runJest(job) : runVitest(job));
    report(firstError ? { kind: 'failed', message: firstLineOf(firstError) } : { kind: 'done' });
  } catch (error) {
    report({ kind: 'failed', message: firstLineOf(error) });
  }
}

void main();

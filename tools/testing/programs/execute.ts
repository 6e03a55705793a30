import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Program, Results } from './generate';

const worker = new Worker(join(__dirname, 'execute-worker.js'), {
  execArgv: ['--experimental-vm-modules', '--no-warnings'],
});
afterAll(() => worker.terminate());

/** Runs each test with globals and modules of its own. */
export async function execute(program: Program): Promise<Results> {
  worker.postMessage(program);
  return (await once(worker, 'message'))[0];
}

// The entry that NODE_OPTIONS loads into the Node processes of a command with idle tasks. It ends such a task before
// its runner is loaded. Wherever it does not recognise a process, the runner starts, and skips the files itself.
import Module from 'node:module';
import { isMainThread } from 'node:worker_threads';
import { attempt } from '@nx-impact/core/model';
import { endIdleTask, findIdleTask } from './end-task';
import { leaveNodeOptions } from './node-options';

const RUNNER = /[\\/](jest|vitest)(\.m?js)?$/;
const EXECUTOR = /[\\/]nx[\\/](dist[\\/])?bin[\\/]run-executor\.js$/;
/** What that script of Nx's requires to run an executor. */
const RUN_MODULE = '../src/command-line/run/run';

function start(): void {
  const script = process.argv[1] ?? '';
  const claim = attempt(() => findIdleTask(process.env));
  // A launcher such as npx has to pass the preload on.
  if (claim && !RUNNER.test(script) && !EXECUTOR.test(script)) return;
  leaveNodeOptions(process.env);
  if (!claim) return;
  if (EXECUTOR.test(script)) replaceExecutor(() => endIdleTask(claim));
  else if (endIdleTask(claim)) Module.runMain = () => {};
}

/** Nx's own script still answers its parent and keeps the task's output. `end` says whether the task is done. */
function replaceExecutor(end: () => boolean): void {
  const load = Reflect.get(Module, '_load');
  Reflect.set(Module, '_load', (request: string, ...rest: unknown[]) => {
    const real = () => load.call(Module, request, ...rest);
    if (request !== RUN_MODULE) return real();
    Reflect.set(Module, '_load', load);
    return { run: async (...args: unknown[]) => (end() ? 0 : real().run(...args)) };
  });
}

if (isMainThread) start();

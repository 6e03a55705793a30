// Node loads this first in each thread of a harness, so the guard is in place before the runner and the user's code.
import { isMainThread } from 'node:worker_threads';
import { HOOK } from '@nx-impact/core/verify';
import { report, settings } from './channel';
import { guard, installGuard } from './guard';
import { currentTest, Recorder } from './recorder';
import { serveCalls, type Runtime } from './serve';

// Jest runs the tests in the main thread, and Vitest in another. Any further thread or process is a compiler's.
const runsTests = isMainThread
  ? settings.runner === 'jest' && /verify-host\.js$/.test(process.argv[1] ?? '')
  : settings.runner === 'vitest';

if (runsTests) {
  const recorder = new Recorder();
  const hook = Object.assign(recorder, {
    serve: (runtime: Runtime) => serveCalls(runtime, recorder),
    arm: () => void (guard.level = 'scratch'),
  });
  Reflect.set(process, HOOK, () => hook);
  guard.onStop = () => report({ kind: 'stopped', test: currentTest(globalThis) || recorder.test });
  installGuard();
  if (!isMainThread) hook.arm();
}

// The main process's side of recording Jest: it gets the recorder into each place where a test file runs.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import threads from 'node:worker_threads';
import type { Config } from '@jest/types';
import { attempt, bundlePath } from '@nx-impact/core/model';
import type { FileEnd, RecordingTask } from '../../record';
import { jestRunnerOf } from '../run/results';
import { stopWatchingOutside } from './outside';

export interface RecordedConfig extends Config.ProjectConfig {
  /** The runtime that the recorder's stands in for. */
  readonly recordedRuntime: string;
}

/** Jest makes a runtime for each file before its setup files run, whichever `testRunner` then runs it. */
export function recordedConfig(config: Config.ProjectConfig): RecordedConfig {
  return {
    ...config,
    runtime: bundlePath('jest-runtime'),
    recordedRuntime: config.runtime ?? createRequire(jestRunnerOf(config)).resolve('jest-runtime'),
    // Each entry of this cache was made under the recorder, which kept what the transformer read for it.
    cacheDirectory: join(config.cacheDirectory, 'nx-impact'),
  };
}

/** `ends` fills up meanwhile. After a bail, Jest exits without returning. */
export async function whileRecording(
  recording: RecordingTask,
  ends: readonly FileEnd[],
  runTests: () => Promise<void>,
): Promise<void> {
  const finish = () => {
    process.off('exit', finish);
    recording.finish(stopWatchingOutside() ? ends : []);
  };
  process.on('exit', finish);
  try {
    await runTests();
  } finally {
    finish();
  }
}

/** With these flags, workers are watched before they load a transformer or an environment. */
export async function inWorkers(runTests: () => Promise<void>): Promise<void> {
  // From here on this process only reports.
  stopWatchingOutside();
  const { execArgv } = process;
  const { Worker } = threads;
  process.execArgv = ['--require', bundlePath('jest-runtime'), ...execArgv];
  // Jest passes the flags on to processes, and not to threads.
  threads.Worker = new Proxy(Worker, {
    construct: (_, [script, options]) =>
      attempt(() => new Worker(script, { execArgv: process.execArgv, ...options })) ??
      new Worker(script, options),
  });
  try {
    await runTests();
  } finally {
    process.execArgv = execArgv;
    threads.Worker = Worker;
  }
}

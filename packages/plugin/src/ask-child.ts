import { fork } from 'node:child_process';
import { bundlePath } from '@nx-impact/core/model/installation';
import type { missingDependencies } from './dependencies/missing';
import type { makePlan } from './tasks/make-plan';

export interface Jobs {
  readonly plan: typeof makePlan;
  readonly dependencies: typeof missingDependencies;
}

// Nx fails the whole command when a plugin takes ten.
const TIMEOUT_MINUTES = 5;

export function askChild<Job extends keyof Jobs>(
  job: Job,
  request: Parameters<Jobs[Job]>[0],
  env: NodeJS.ProcessEnv,
): Promise<Awaited<ReturnType<Jobs[Job]>>> {
  return new Promise((resolve, reject) => {
    const child = fork(bundlePath('plugin-child'), {
      cwd: request.root,
      env,
      execArgv: [],
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      timeout: TIMEOUT_MINUTES * 60_000,
      killSignal: 'SIGKILL',
    });
    child.on('error', reject);
    child.on('message', (message: { answer?: never; error?: string }) => {
      if (message.answer) resolve(message.answer);
      else if (message.error !== undefined) reject(new Error(message.error));
    });
    child.on('close', (code, signal) => {
      reject(
        new Error(
          child.killed ? `It took over ${TIMEOUT_MINUTES} minutes.` : `It stopped with ${signal ?? code}.`,
        ),
      );
    });
    child.send({ job, request });
  });
}

import { Child } from '@nx-impact/core/child/child';
import { DEBUG_HINT } from '@nx-impact/core/model/debug';
import { bundlePath } from '@nx-impact/core/model/installation';
import type { missingDependencies } from './dependencies/missing';
import type { makePlan } from './tasks/make-plan';

export interface Jobs {
  readonly plan: typeof makePlan;
  readonly dependencies: typeof missingDependencies;
}

// Nx fails the whole command when a plugin takes ten.
const TIMEOUT_MINUTES = 5;

export async function askChild<Job extends keyof Jobs>(
  job: Job,
  request: Parameters<Jobs[Job]>[0],
  env: NodeJS.ProcessEnv,
): Promise<Awaited<ReturnType<Jobs[Job]>>> {
  const child = new Child<object, Awaited<ReturnType<Jobs[Job]>>>(bundlePath('plugin-child'), {
    cwd: request.root,
    env,
  });
  const reply = await child.ask({ job, request }, { seconds: TIMEOUT_MINUTES * 60 });
  child.release();
  if (reply.kind === 'answer') return reply.answer;
  if (reply.kind === 'error') throw new Error(reply.message);
  if (reply.kind === 'timeout') throw new Error(`It took over ${TIMEOUT_MINUTES} minutes.`);
  throw new Error(`It stopped with ${reply.how}. ${DEBUG_HINT}`);
}

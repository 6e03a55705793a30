import { Child } from '@nx-impact/core/child';
import { bundlePath, DEBUG_HINT } from '@nx-impact/core/model';

// Nx fails the whole command when a plugin takes ten.
const TIMEOUT_MINUTES = 5;

/** Runs one of the jobs of `child.ts` in a process of its own. `askChild` knows their types, but no job may import that. */
export async function startJob<Answer>(
  job: string,
  request: { readonly root: string },
  env: NodeJS.ProcessEnv,
): Promise<Answer> {
  const child = new Child<object, Answer>(bundlePath('plugin-child'), {
    cwd: request.root,
    env,
    // Each job runs other code, and so has bytecode of its own.
    args: [job],
  });
  const reply = await child.ask({ job, request }, { seconds: TIMEOUT_MINUTES * 60 });
  child.release();
  if (reply.kind === 'answer') return reply.answer;
  if (reply.kind === 'error') throw new Error(reply.message);
  if (reply.kind === 'timeout') throw new Error(`It took over ${TIMEOUT_MINUTES} minutes.`);
  throw new Error(`It stopped with ${reply.how}. ${DEBUG_HINT}`);
}

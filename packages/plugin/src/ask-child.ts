import type { inferredInputs } from './copied-inputs/inferred';
import type { adviceOnOverlooked } from './doctor/overlooked';
import type { missingDependencies } from './dependencies/missing';
import type { seal } from './records/seal';
import { startJob } from './start-job';
import type { makePlan } from './tasks/make-plan';
import type { variablesToRecord } from './tasks/shell-variables';

export interface Jobs {
  readonly plan: typeof makePlan;
  readonly seal: typeof seal;
  readonly variables: typeof variablesToRecord;
  readonly dependencies: typeof missingDependencies;
  readonly inferredInputs: typeof inferredInputs;
  readonly overlooked: typeof adviceOnOverlooked;
}

export function askChild<Job extends keyof Jobs>(
  job: Job,
  request: Parameters<Jobs[Job]>[0],
  env: NodeJS.ProcessEnv,
): Promise<Awaited<ReturnType<Jobs[Job]>>> {
  return startJob(job, request, env);
}

import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from '@nx-impact/core/model';
import { findTask, type Plan, PLAN_VARIABLE } from '@nx-impact/runners/narrowing';

/**
 * For the Nx that a task starts as its only command: the variables that narrow it as the outer command planned.
 * Its plan is put beside the outer one, where the outer command looks for what the runners report.
 */
export function relayedVariables(env: NodeJS.ProcessEnv): Record<string, string> {
  const claim = findTask(env);
  if (!claim?.task.relay) return {};
  const { root, refusal, warnings } = claim;
  const { tasks, inputs } = claim.task.relay;
  const mode = claim.mode === 'shadow' ? 'shadow' : 'narrow';
  const plan: Plan = { root, mode, refusal, warnings, tasks, assumes: {} };
  const path = join(dirname(claim.planPath), `${randomUUID()}.plan.json`);
  const variables = attempt(() => {
    writeFileSync(path, JSON.stringify(plan));
    return { [PLAN_VARIABLE]: path, ...(mode === 'narrow' && inputs) };
  });
  return variables ?? {};
}

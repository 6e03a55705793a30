import { readFileSync, realpathSync } from 'node:fs';
import { changedVariable } from './environment';
import { MODE_VARIABLE, PLAN_VARIABLE, type Plan, type PlannedTask } from './plan';
import { withProvisosChecked } from './provisos';

/** The part of the plan for the task that this process runs. */
export interface Claim {
  readonly planPath: string;
  readonly root: string;
  readonly task: PlannedTask;
  /** `shadow` and `refused` both run every file. */
  readonly mode: 'narrow' | 'shadow' | 'refused';
  readonly refusal: string | undefined;
  readonly warnings: readonly string[];
}

let claimed: { readonly claim: Claim | undefined } | undefined;

/** The first runner in a task takes the plan out of the environment, so that no runner that its tests start finds it. */
export function claimTask(): Claim | undefined {
  claimed ??= { claim: findTask(process.env) };
  delete process.env[PLAN_VARIABLE];
  return claimed.claim;
}

export function findTask(env: NodeJS.ProcessEnv): Claim | undefined {
  const planPath = env[PLAN_VARIABLE];
  const project = env['NX_TASK_TARGET_PROJECT'];
  const target = env['NX_TASK_TARGET_TARGET'];
  const wish = env[MODE_VARIABLE];
  if (!planPath || !project || !target || wish === 'off') return undefined;
  const plan = readPlan(planPath, env);
  const mode = wish === 'shadow' ? wish : plan?.mode;
  if (!plan || !mode || mode === 'none') return undefined;

  const planned = plan.tasks.find((task) => task.project === project && task.target === target);
  if (!planned && !plan.refusal) return undefined;
  const task = planned ?? { project, target, selected: [], skipped: [] };
  const unknownWish =
    wish && wish !== 'shadow' ? `${MODE_VARIABLE} is "${wish}", not "off" or "shadow"` : undefined;
  const refusal =
    unknownWish ?? plan.refusal ?? staleAssumption(plan, env) ?? task.refusal ?? mismatch(task, mode, env);
  return {
    planPath,
    root: plan.root,
    task: refusal ? task : withProvisosChecked(task, plan.root, env),
    mode: refusal ? 'refused' : mode,
    refusal,
    warnings: plan.warnings,
  };
}

/** A plan that is missing, damaged, or made for another workspace skips nothing. */
function readPlan(path: string, env: NodeJS.ProcessEnv): Plan | undefined {
  try {
    const plan: Plan = JSON.parse(readFileSync(path, 'utf8'));
    return realpathSync.native(env['NX_WORKSPACE_ROOT']!) === plan.root ? plan : undefined;
  } catch {
    return undefined;
  }
}

function staleAssumption({ assumes }: Plan, env: NodeJS.ProcessEnv): string | undefined {
  const stale = Object.keys(assumes).find((name) => (env[name] ?? '') !== assumes[name]);
  const flag = stale === 'NX_HEAD' ? '--head' : '--base';
  return (
    stale && `the Nx daemon holds another ${stale} than your shell; pass ${flag}, or run "nx daemon --stop"`
  );
}

function mismatch(
  { configuration, input, assumedVariables = {} }: PlannedTask,
  mode: Plan['mode'],
  env: NodeJS.ProcessEnv,
): string | undefined {
  if ((env['NX_TASK_TARGET_CONFIGURATION'] ?? '') !== (configuration ?? ''))
    return 'the task runs in another configuration than the one that was analysed';
  const changed = changedVariable(assumedVariables, env);
  if (changed)
    return `the runner's config was analysed with another value of ${changed}; run "nx daemon --stop", or set it in the target's env`;
  return mode === 'narrow' && input && env[input.name] !== input.value
    ? `${input.name} was changed on its way to the task`
    : undefined;
}

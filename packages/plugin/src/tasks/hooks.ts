import { existsSync, realpathSync, rmSync } from 'node:fs';
import type { PostTasksExecutionContext, PreTasksExecutionContext } from '@nx/devkit';
import { messageOf } from '@nx-impact/core/model/error';
import { say } from '@nx-impact/runners/narrowing/announce';
import { MODE_VARIABLE, PLAN_VARIABLE, type Plan } from '@nx-impact/runners/narrowing/plan';
import { mentionsTests } from '@nx-impact/runners/narrowing/test-words';
import { revisionVariables } from '../executors/typed-revisions';
import { SELECTION_VARIABLE, UNSEEN_VARIABLE } from '../wiring';
import { handoverId } from './handover';
import { runFolder, writeRunFile } from './run-folder';
import { mayRunTests, readComputedGraph } from './runs-tests';

type Environment = NodeJS.ProcessEnv;

/** Plans the command, and sets the variables that Nx hashes and the runners read. It never throws. */
export async function preTasksExecution(
  options: { readonly shadow?: unknown } | undefined,
  context: PreTasksExecutionContext,
): Promise<void> {
  // Nx learns of changes through a proxy that it puts here, and that the next command on the daemon replaces.
  const env = process.env;
  const args = context.argv?.slice(2) ?? [];
  const plan = isPlanned(args, Boolean(options?.shadow), env)
    ? await planOf(args, context, { ...env })
    : undefined;
  const variables = plan ? publish(plan, context.id, isOnDaemon(env)) : {};

  const inherited = Object.keys(env).filter((name) => name.startsWith(SELECTION_VARIABLE));
  for (const name of [PLAN_VARIABLE, UNSEEN_VARIABLE, ...inherited]) env[name] = '';
  Object.assign(env, variables, revisionVariables(args));
}

export async function postTasksExecution(
  _options: unknown,
  context: PostTasksExecutionContext,
): Promise<void> {
  const folder = runFolder(context.id);
  if (!existsSync(folder)) return;
  try {
    (await import('./shadow-report')).reportShadow(folder, context);
    rmSync(folder, { recursive: true, force: true });
  } catch (error) {
    say(`warning: ${messageOf(error)}`);
  }
}

function isPlanned(args: readonly string[], shadow: boolean, env: Environment): boolean {
  // The daemon's value may be left from an earlier command. The runners see the true one.
  if (env[MODE_VARIABLE] === 'off' && !isOnDaemon(env)) return false;
  if (args[0] === 'run-many')
    return shadow || env[MODE_VARIABLE] === 'shadow' || handoverId(args) !== undefined;
  return /^affected(:|$)/.test(args[0] ?? '');
}

/** Early releases of Nx 22 mark the daemon's processes only by turning this cache off. */
function isOnDaemon(env: Environment): boolean {
  return env['NX_DAEMON_PROCESS'] === 'true' || env['NX_CACHE_PROJECTS_CONFIG'] === 'false';
}

async function planOf(args: readonly string[], context: PreTasksExecutionContext, env: Environment) {
  const { id, workspaceRoot: root, nxJsonConfiguration: nxJson } = context;
  const onDaemon = isOnDaemon(env);
  try {
    const { targets } = (await import('./arguments')).parseNxArguments(args);
    if (!targets.some(mentionsTests)) {
      const graph = readComputedGraph(root);
      if (!targets.some((name) => mayRunTests(name, graph, nxJson))) return undefined;
    }
    return await (await import('../ask-child')).askChild('plan', { id, root, nxJson, args, onDaemon }, env);
  } catch (error) {
    const warnings = [`Every test runs, because the analysis failed. ${messageOf(error)}`];
    const refusal = 'the analysis failed';
    return {
      root: realpathSync.native(root),
      mode: 'narrow',
      assumes: {},
      warnings,
      refusal,
      tasks: [],
    } satisfies Plan;
  }
}

function publish(plan: Plan, id: string, onDaemon: boolean): Record<string, string> {
  // What the daemon prints goes to its log, so there the tasks print the warnings.
  if (!onDaemon) for (const warning of plan.warnings) say(`warning: ${warning}`);
  try {
    const path = writeRunFile(id, 'plan.json', onDaemon ? plan : { ...plan, warnings: [] });
    if (plan.mode !== 'narrow') return { ...plan.variables, [PLAN_VARIABLE]: path };
    const inputs = plan.tasks.flatMap(({ input, consumerInputs = [] }) =>
      input ? [input, ...consumerInputs] : [],
    );
    const unseen = 'NX_BASE' in plan.assumes ? 'NX_BASE' : '';
    return {
      ...plan.variables,
      [PLAN_VARIABLE]: path,
      [UNSEEN_VARIABLE]: unseen,
      ...Object.fromEntries(inputs.map(({ name, value }) => [name, value])),
    };
  } catch (error) {
    say(`warning: Every test runs, because the plan could not be written. ${messageOf(error)}`);
    return {};
  }
}

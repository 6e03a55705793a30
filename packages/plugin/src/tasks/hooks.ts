import { existsSync, realpathSync, rmSync } from 'node:fs';
import type { PostTasksExecutionContext, PreTasksExecutionContext } from '@nx/devkit';
import { messageOf } from '@nx-impact/core/model';
import { mentionsTests, MODE_VARIABLE, type Plan, PLAN_VARIABLE, say } from '@nx-impact/runners/narrowing';
import { RECORD_VARIABLE } from '@nx-impact/runners/record';
import { isInServer, SERVERS_VARIABLE } from '@nx-impact/runners/servers';
import type { RawOptions } from '../declared-paths';
import { revisionVariables } from '../executors/typed-revisions';
import { sealAfterRun } from '../records/after-run';
import { SELECTION_VARIABLE, UNSEEN_VARIABLE } from '../wiring';
import { handoverId } from './handover';
import { relayedVariables } from './relay';
import { PLAN_FILE, readPlan, runFolder, writeRunFile } from './run-folder';
import { mayRunTests, readComputedGraph } from './runs-tests';
import { overlookedFailure } from './verdict';

type Environment = NodeJS.ProcessEnv;

/** Plans the command, and sets the variables that Nx hashes and the runners read. A failed analysis fails nothing. */
export async function preTasksExecution(
  options: RawOptions | undefined,
  context: PreTasksExecutionContext,
): Promise<void> {
  // Nx learns of changes through a proxy that it puts here, and that the next command on the daemon replaces.
  const env = process.env;
  const args = context.argv?.slice(2) ?? [];
  const plan = isPlanned(args, Boolean(options?.shadow), env)
    ? await planOf(args, options, context, { ...env })
    : undefined;
  const onDaemon = isOnDaemon(env);
  const variables = plan ? publish(plan, context.id, onDaemon) : onDaemon ? {} : relayedVariables(env);

  const inherited = Object.keys(env).filter((name) => name.startsWith(SELECTION_VARIABLE));
  for (const name of [PLAN_VARIABLE, UNSEEN_VARIABLE, ...inherited]) env[name] = '';
  if (options?.record === false) env[RECORD_VARIABLE] = 'off';
  Object.assign(env, variables, revisionVariables(args));
  if (isInServer(env)) return;
  if (env[SERVERS_VARIABLE]) env[SERVERS_VARIABLE] = '';
  const isRecording = env[RECORD_VARIABLE] !== 'off' && env[MODE_VARIABLE] !== 'off';
  if (!isRecording || !args.some(mayNameEndToEnd)) return;
  const { recordingVariables } = await import('../records/before-run');
  const standing = { onDaemon: isOnDaemon(env), isPlanned: plan?.variables !== undefined };
  Object.assign(env, await recordingVariables(context, { ...env }, standing));
}

function mayNameEndToEnd(arg: string): boolean {
  return /e2e|integration|playwright/i.test(arg) || mentionsTests(arg);
}

/** Makes records, sums the command up, and fails it if Nx has left out a test that depends on the change. */
export async function postTasksExecution(
  options: RawOptions | undefined,
  context: PostTasksExecutionContext,
): Promise<void> {
  await sealAfterRun(context, { isWanted: options?.record !== false, onDaemon: isOnDaemon(process.env) });
  (await import('../records/server-tasks')).removeServerSlices(context.workspaceRoot, context.id);
  const folder = runFolder(context.id);
  if (!existsSync(folder)) return;
  let failure: string | undefined;
  try {
    const plan = readPlan(context.id);
    failure = overlookedFailure(plan, context.taskResults);
    (await import('./shadow-report')).reportShadow(folder, context);
    (await import('./closing-line')).reportSaving(plan, folder, context);
    rmSync(folder, { recursive: true, force: true });
  } catch (error) {
    say(`warning: ${messageOf(error)}`);
  }
  failIf(failure);
}

/** Throwing is a hook's only way to fail a command, and to print under the daemon when no task runs. */
function failIf(message: string | undefined): void {
  // A stack would only suggest a crash.
  if (message) throw Object.assign(new Error(message), { stack: message });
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

async function planOf(
  args: readonly string[],
  options: RawOptions | undefined,
  context: PreTasksExecutionContext,
  env: Environment,
) {
  const { id, workspaceRoot: root, nxJsonConfiguration: nxJson } = context;
  const onDaemon = isOnDaemon(env);
  try {
    const { targets } = (await import('./arguments')).parseNxArguments(args);
    if (!targets.some(mentionsTests) && handoverId(args) === undefined) {
      const graph = readComputedGraph(root);
      if (!targets.some((name) => mayRunTests(name, graph, nxJson, options))) return undefined;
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
    const path = writeRunFile(id, PLAN_FILE, onDaemon ? plan : { ...plan, warnings: [] });
    if (plan.mode !== 'narrow') return { ...plan.variables, [PLAN_VARIABLE]: path };
    const unseen = 'NX_BASE' in plan.assumes ? 'NX_BASE' : '';
    return {
      ...plan.variables,
      [PLAN_VARIABLE]: path,
      [UNSEEN_VARIABLE]: unseen,
      ...plan.inputs,
    };
  } catch (error) {
    say(`warning: Every test runs, because the plan could not be written. ${messageOf(error)}`);
    // With no plan to read afterwards, what is known to be left out has to fail the command now.
    const required = plan.required?.filter(({ isOverlooked }) => isOverlooked) ?? [];
    failIf(overlookedFailure({ ...plan, required }, {}));
    return {};
  }
}

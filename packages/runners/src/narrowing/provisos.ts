import { attempt, type Proviso } from '@nx-impact/core/model';
import { digestOfValue, printOfPath } from '@nx-impact/core/trace';
import type { PlannedTask } from './plan';
import { alsoRunning } from './skips';

/** What Jest and Vitest set as they start, unless it is set. */
const RUNNER_DEFAULTS: NodeJS.ProcessEnv = { NODE_ENV: 'test', TEST: 'true' };

/** Whether a proviso is sure to be true in a task that inherits `env`, so that the task need not start to check it. */
export function isForeseen({ salt, variables, paths }: Proviso, env: NodeJS.ProcessEnv): boolean {
  const matches = ([name, digest]: [string, string | null]) =>
    [env[name], env[name] ?? RUNNER_DEFAULTS[name]].some(
      (value) => digestOfValue(salt, name, value) === digest,
    );
  return Object.keys(paths).length === 0 && Object.entries(variables).every(matches);
}

/**
 * The plan is made before a task's prerequisites have run, and perhaps by a daemon that holds other variables than the
 * shell. So each file whose record does not hold in the task itself runs after all.
 */
export function withProvisosChecked(task: PlannedTask, root: string, env: NodeJS.ProcessEnv): PlannedTask {
  // Many files load the same build.
  const prints = new Map<string, string | undefined>();
  const printOf = (key: string) => {
    const print = prints.has(key) ? prints.get(key) : attempt(() => printOfPath(root, key));
    prints.set(key, print);
    return print;
  };
  const isTrue = ({ salt, variables, paths }: Proviso) =>
    Object.entries(variables).every(([name, digest]) => digestOfValue(salt, name, env[name]) === digest) &&
    Object.entries(paths).every(([key, print]) => printOf(key) === print);

  const mustRun = (file: string) => {
    const proviso = task.skips?.[file]?.proviso;
    return proviso !== undefined && !isTrue(proviso);
  };
  const checked = alsoRunning(task, mustRun);
  const passedWhereRecorded = task.passedWhereRecorded?.filter((file) => !mustRun(file));
  return passedWhereRecorded ? { ...checked, passedWhereRecorded } : checked;
}

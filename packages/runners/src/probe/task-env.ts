import { existsSync, readFileSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { parse } from 'dotenv';
import { expand } from 'dotenv-expand';
import { launchedEnv } from '../command/launched-env';
import type { ProbeRequest } from './protocol';

/** Nx's command line loads these into its own environment. The first value of a variable wins. */
export const WORKSPACE_ENV_FILES = ['.local.env', '.env.local', '.env'];

/** As in Nx, what cannot be read holds no variable: `.env` is a common name for a Python environment's folder. */
export function readEnvFile(path: string): NodeJS.Dict<string> {
  try {
    // A task has some twenty such names, and an error costs far more than a look.
    return existsSync(path) ? parse(readFileSync(path)) : {};
  } catch {
    return {};
  }
}

type Task = Pick<ProbeRequest, 'projectRoot' | 'target' | 'configuration' | 'envFile' | 'envLoads'>;

/** The files of variables that Nx and the command's launchers load for a task, whether or not they exist. */
export function envFilesOf(task: Task): string[] {
  return [...nxEnvFilesOf(task), ...(task.envLoads ?? []).flatMap(({ files }) => files)];
}

/** The first value of a variable wins. */
function nxEnvFilesOf({ projectRoot, target, configuration, envFile }: Task): string[] {
  const ids = configuration ? [`${target}.${configuration}`, configuration, target] : [target];
  const names = [
    ...ids.flatMap((id) => [`.env.${id}.local`, `.env.${id}`, `.${id}.local.env`, `.${id}.env`]),
    ...['.env.local', '.local.env', '.env'],
  ];
  const own = projectRoot === '.' ? [] : names.map((name) => `${projectRoot}/${name}`);
  return [...own, ...names, ...(envFile ? [posix.normalize(envFile)] : [])];
}

/** The environment that Nx would give the task, but with narrowing turned off. */
export function taskEnv(request: ProbeRequest, root: string): Record<string, string | undefined> {
  const load = (files: readonly string[], into: Record<string, string>) => {
    const parsed = Object.assign({}, ...files.toReversed().map((file) => readEnvFile(resolve(root, file))));
    return { ...expand({ parsed, processEnv: { ...parsed, ...into } }).parsed, ...into };
  };
  // Nx takes back what it loaded for itself, so that a project's files win over the workspace's.
  const loaded = WORKSPACE_ENV_FILES.map((file) => load([file], {}));
  const inherited = Object.entries(process.env).filter(
    ([name, value]) => !/^(NX_IMPACT|NX_TASK_)/.test(name) && !loaded.some((file) => file[name] === value),
  );
  const files = process.env['NX_LOAD_DOT_ENV_FILES'] === 'false' ? [] : nxEnvFilesOf(request);
  return {
    ...launchedEnv(request, load(files, Object.fromEntries(inherited) as Record<string, string>), root),
    NX_TASK_TARGET_PROJECT: request.project,
    NX_TASK_TARGET_TARGET: request.target,
    ...(request.configuration && { NX_TASK_TARGET_CONFIGURATION: request.configuration }),
    NX_WORKSPACE_ROOT: root,
    NX_DAEMON: 'false',
    NX_IMPACT: 'off',
  };
}

import { readFileSync, statSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { parseEnv } from 'node:util';
import type { ProbeRequest } from './protocol';

/** The `.env` files that Nx loads for a task, whether or not they exist. The first value of a variable wins. */
export function envFilesOf({
  projectRoot,
  target,
  configuration,
  envFile,
}: Pick<ProbeRequest, 'projectRoot' | 'target' | 'configuration' | 'envFile'>): string[] {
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
  const files = envFilesOf(request)
    .map((file) => resolve(root, file))
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
  const fromFiles = files.reverse().map((file) => parseEnv(new TextDecoder().decode(readFileSync(file))));
  const inherited = Object.entries(process.env).filter(([name]) => !/^(NX_IMPACT|NX_TASK_)/.test(name));
  return {
    ...Object.assign({}, ...fromFiles),
    ...Object.fromEntries(inherited),
    ...request.env,
    NX_TASK_TARGET_PROJECT: request.project,
    NX_TASK_TARGET_TARGET: request.target,
    ...(request.configuration && { NX_TASK_TARGET_CONFIGURATION: request.configuration }),
    NX_WORKSPACE_ROOT: root,
    NX_DAEMON: 'false',
    NX_IMPACT: 'off',
  };
}

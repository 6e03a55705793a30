import { createHash } from 'node:crypto';
import type { AssumedVariables } from '@nx-impact/core/model';

/** Too short to give a secret away. Of Node's options, only this flag bears on a selection. */
export function digestOfVariable(name: string, env: NodeJS.ProcessEnv): string {
  const value =
    name === 'NODE_OPTIONS'
      ? [...process.execArgv, env[name]].join().includes('--experimental-vm-modules')
      : env[name];
  return createHash('sha256')
    .update(JSON.stringify([name, value]))
    .digest('hex')
    .slice(0, 8);
}

/** The first variable whose value is not one that the config was analysed with. */
export function changedVariable(assumed: AssumedVariables, env: NodeJS.ProcessEnv): string | undefined {
  return Object.keys(assumed).find((name) => !assumed[name]!.includes(digestOfVariable(name, env)));
}

import { spawnSync } from 'node:child_process';
import type { ExecutorContext } from '@nx/devkit';
import { bundlePath } from '@nx-impact/core/model/installation';
import { onceForAll } from './batch';

/** Runs `nx-impact index`, which covers the whole workspace. */
export default async function index(
  _options: unknown,
  { root }: ExecutorContext,
): Promise<{ success: boolean }> {
  const { status } = spawnSync(process.execPath, [bundlePath('cli'), 'index'], {
    cwd: root,
    stdio: 'inherit',
  });
  return { success: status === 0 };
}

export const batch = onceForAll(index);

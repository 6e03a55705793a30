import { spawnSync } from 'node:child_process';
import { bundlePath } from '@nx-impact/core/model';

export function runCli(root: string, args: readonly string[]): { success: boolean } {
  const { status } = spawnSync(process.execPath, [bundlePath('cli'), ...args], {
    cwd: root,
    stdio: 'inherit',
  });
  return { success: status === 0 };
}

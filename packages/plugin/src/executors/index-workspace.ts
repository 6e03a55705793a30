import type { ExecutorContext } from '@nx/devkit';
import { onceForAll } from './batch';
import { runCli } from './run-cli';

/** Runs `nx-impact index`, which covers the whole workspace. */
export default async function index(
  _options: unknown,
  { root }: ExecutorContext,
): Promise<{ success: boolean }> {
  return runCli(root, ['index']);
}

export const batch = onceForAll(index);

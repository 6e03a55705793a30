import type { ExecutorContext } from '@nx/devkit';
import { onceForAll } from './batch';
import { runCli } from './run-cli';
import { typedRevisions, type Revisions } from './typed-revisions';

/** Runs `nx-impact gate`, which covers the whole workspace. */
export default async function gate(
  options: Revisions,
  { root }: ExecutorContext,
): Promise<{ success: boolean }> {
  const typed = typedRevisions(process.env);
  const flags = (['base', 'head'] as const).flatMap((name) => {
    const revision = typed[name] || options[name];
    return revision ? [`--${name}=${revision}`] : [];
  });
  return runCli(root, ['gate', ...flags]);
}

export const batch = onceForAll(gate);

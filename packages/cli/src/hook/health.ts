import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { hasCheck } from './hook-file';
import { locateHooks } from './locate';

/** For `doctor`: a sentence about a check that is installed, and that git does not run. */
export async function hookNotes(cwd: string): Promise<string[]> {
  const { hook, owner, bypassed } = await locateHooks(cwd);
  const never = (path: string) => `The pre-push check in ${relative(cwd, path)} never runs`;
  if (hasCheck(hook.path, owner)) {
    const isStarted = !hook.runByManager || existsSync(join(dirname(hook.path), '_', 'pre-push'));
    return isStarted
      ? []
      : [`${never(hook.path)}, as husky is not set up in this checkout: run "npx husky".`];
  }
  const cause = hook.runByManager
    ? 'husky has taken over the hooks'
    : `git runs ${relative(cwd, hook.path)} instead`;
  return bypassed
    .filter((path) => hasCheck(path, owner))
    .map((path) => {
      const remedy = dirname(path).endsWith('.husky') ? 'npx husky' : 'nx-impact hook install';
      return `${never(path)}, as ${cause}: run "${remedy}".`;
    });
}

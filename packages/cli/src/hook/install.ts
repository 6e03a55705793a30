import { existsSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { git } from '@nx-impact/core/snapshot/git';
import { findWorkspaceRoot } from '@nx-impact/plugin/workspace/root';
import { addToHook, removeFromHook, type HookFile } from './hook-file';
import { addToLefthook, findLefthookConfig, removeFromLefthook } from './lefthook';
import { checkCommand } from './script';

/** Returns what to tell the user. Installing again replaces the earlier check. */
export async function installHook(cwd: string, targets: readonly string[] = []): Promise<string> {
  const { repository, folder, hook, lefthook } = await locate(cwd);
  const command = checkCommand(folder, targets);
  if (lefthook) {
    addToLefthook(lefthook, command);
    return `Added the pre-push check to ${relative(cwd, lefthook)}. Run lefthook install to turn it on.${await commitAdvice(repository, lefthook)}`;
  }
  addToHook(hook, command);
  return `Added the pre-push check to ${relative(cwd, hook.path)}.${await commitAdvice(repository, hook.path)}`;
}

/** An uncommitted hook makes the working tree differ from every push, which the check would then complain of. */
async function commitAdvice(repository: string, path: string): Promise<string> {
  const uncommitted = await git(repository, [
    'ls-files',
    '-z',
    '--modified',
    '--others',
    '--exclude-standard',
  ]);
  const isAmong = uncommitted.split('\0').some((file) => resolve(repository, file) === resolve(path));
  return isAmong ? ' Commit that file before you push.' : '';
}

export async function uninstallHook(cwd: string): Promise<string> {
  const { hook, lefthook } = await locate(cwd);
  const edited = [lefthook && removeFromLefthook(lefthook) && lefthook, removeFromHook(hook) && hook.path];
  const names = edited.flatMap((path) => (path ? relative(cwd, path) : []));
  return names.length > 0
    ? `Removed the pre-push check from ${names.join(' and ')}.`
    : 'Found no pre-push check to remove.';
}

async function locate(cwd: string) {
  const root = findWorkspaceRoot(cwd);
  const answer = await git(root, ['rev-parse', '--show-toplevel', '--show-prefix', '--git-path', 'hooks']);
  const [repository = '', folder = '', hooks = ''] = answer.split('\n');
  return { repository, folder, hook: hookIn(resolve(root, hooks)), lefthook: findLefthookConfig(repository) };
}

/** Husky 9 points git at a generated folder named `_`, whose scripts run the user's from the folder above. */
function hookIn(hooks: string): HookFile {
  const runByManager = basename(hooks) === '_' && existsSync(join(hooks, 'husky.sh'));
  return { path: join(runByManager ? dirname(hooks) : hooks, 'pre-push'), runByManager };
}

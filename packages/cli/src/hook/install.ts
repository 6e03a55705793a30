import { randomBytes } from 'node:crypto';
import { relative, resolve } from 'node:path';
import { git, records } from '@nx-impact/core/snapshot';
import { addToHook, removeFromHook } from './hook-file';
import { addToLefthook, findLefthookConfig, removeFromLefthook } from './lefthook';
import { locateHooks } from './locate';
import { checkCommand, OWNER_KEY } from './script';

/** Returns what to tell the user. Installing again replaces the earlier check. */
export async function installHook(cwd: string, targets: readonly string[] = []): Promise<string> {
  const { repository, folder, hook, isShared, owner } = await locateHooks(cwd);
  const command = checkCommand(folder, targets);
  const added = (path: string) => `Added the pre-push check to ${relative(cwd, path)}.`;
  const lefthook = findLefthookConfig(repository);
  if (lefthook) {
    addToLefthook(lefthook, command);
    return `${added(lefthook)} Run lefthook install to turn it on.${await commitAdvice(repository, lefthook)}`;
  }
  if (isShared) {
    const name = owner ?? randomBytes(6).toString('hex');
    await git(repository, ['config', '--local', OWNER_KEY, name]);
    addToHook(hook, command, name);
    return `${added(hook.path)} Other repositories may share that hook, but the check runs only in this one.`;
  }
  addToHook(hook, command);
  return added(hook.path) + (await commitAdvice(repository, hook.path));
}

async function commitAdvice(repository: string, path: string): Promise<string> {
  const uncommitted = await git(repository, [
    'ls-files',
    '-z',
    '--modified',
    '--others',
    '--exclude-standard',
  ]);
  const isAmong = records(uncommitted).some((file) => resolve(repository, file) === resolve(path));
  return isAmong ? ' Commit that file to share the check.' : '';
}

export async function uninstallHook(cwd: string): Promise<string> {
  const { repository, hook, owner, bypassed } = await locateHooks(cwd);
  const lefthook = findLefthookConfig(repository);
  const edited = [hook.path, ...bypassed].filter((path) => removeFromHook(path, owner));
  if (lefthook && removeFromLefthook(lefthook)) edited.push(lefthook);
  if (owner) await git(repository, ['config', '--local', '--unset', OWNER_KEY]);
  return edited.length > 0
    ? `Removed the pre-push check from ${edited.map((path) => relative(cwd, path)).join(' and ')}.`
    : 'Found no pre-push check to remove.';
}

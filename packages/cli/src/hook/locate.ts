import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { askGit, git } from '@nx-impact/core/snapshot';
import { findWorkspaceRoot } from '@nx-impact/plugin/workspace';
import type { HookFile } from './hook-file';
import { OWNER_KEY } from './script';

export interface HookPlaces {
  readonly repository: string;
  /** The workspace's folder within the repository, with a final slash, or empty. */
  readonly folder: string;
  /** The hook that git runs. */
  readonly hook: HookFile;
  /** Whether it lies outside the repository, where others may run it too. */
  readonly isShared: boolean;
  /** This repository's name in such a hook, if it has been given one. */
  readonly owner: string | undefined;
  /** Where the check may have been installed before git was pointed elsewhere. */
  readonly bypassed: readonly string[];
}

export async function locateHooks(cwd: string): Promise<HookPlaces> {
  const root = findWorkspaceRoot(cwd);
  const ask = async (...question: string[]) =>
    (await git(root, ['rev-parse', ...question])).replace(/\n$/, '');
  const [repository, folder, common, hooks, owner, globalHooks] = await Promise.all([
    ask('--show-toplevel').then(real),
    ask('--show-prefix'),
    ask('--git-common-dir').then((path) => real(resolve(root, path))),
    ask('--git-path', 'hooks').then((path) => real(resolve(root, path))),
    askGit(root, ['config', '--local', OWNER_KEY]),
    askGit(root, ['config', '--global', '--type=path', 'core.hooksPath']),
  ]);
  const hook = hookIn(hooks);
  const earlierFolders = [
    join(common, 'hooks'),
    join(repository, '.husky'),
    join(root, '.husky'),
    ...(globalHooks ? [resolve(repository, globalHooks)] : []),
  ];
  const earlierHooks = new Set(earlierFolders.map((path) => join(real(path), 'pre-push')));
  return {
    repository,
    folder,
    hook,
    isShared: ![repository, common].some((own) => hook.path.startsWith(own + sep)),
    owner: owner && /^\w+$/.test(owner) ? owner : undefined,
    bypassed: [...earlierHooks].filter((path) => path !== hook.path),
  };
}

/** Husky 9 points git at a generated folder named `_`, whose scripts run the user's from the folder above. */
function hookIn(hooks: string): HookFile {
  const isHuskys = basename(dirname(hooks)) === '.husky' || existsSync(join(hooks, 'husky.sh'));
  const runByManager = basename(hooks) === '_' && isHuskys;
  return { path: join(runByManager ? dirname(hooks) : hooks, 'pre-push'), runByManager };
}

function real(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : path;
}

import { existsSync, realpathSync } from 'node:fs';
import { basename, join, posix, relative } from 'node:path';
import { UserError } from '@nx-impact/core/model';
import { findCommit, git, gitBytes, listCommit } from '@nx-impact/core/snapshot';
import { nxVariables, toolVariables, withVariables } from './environment';
import { withScratchFolder } from './folder';
import { lendIgnoredFiles } from './ignored-files';

export interface CommitRequest {
  /** The workspace in the user's checkout. */
  readonly root: string;
  readonly commit: string;
  /** The files in which the checkout differs from the commit, from the top of the repository. */
  readonly differing: readonly string[];
}

/**
 * Runs `work` on a disposable checkout of a commit, with the variables set that tools need there. It is a worktree of
 * the user's repository, so it has the history, and the filters and remotes that git needs to write the files.
 */
export async function withCommitCheckedOut<Result>(
  { root, commit, differing }: CommitRequest,
  work: (scratchRoot: string) => Promise<Result>,
): Promise<Result> {
  const from = realpathSync.native((await git(root, ['rev-parse', '--show-toplevel'])).trim());
  const worktrees: { repository: string; folder: string }[] = [];

  /** Returns the paths of the repository and of its submodules. */
  async function checkOut(to: string, path: string, revision: string): Promise<string[]> {
    const [repository, folder] = [join(from, path), join(to, path)];
    // In two steps, because git would otherwise run the user's post-checkout hook.
    await git(repository, ['worktree', 'add', '--quiet', '--detach', '--no-checkout', folder, revision]);
    worktrees.push({ repository, folder });
    await git(folder, ['read-tree', '--reset', '-u', '--no-recurse-submodules', 'HEAD']);

    const paths = [path];
    for (const [name, { mode, blob }] of await listCommit(folder, revision)) {
      // A submodule that the user has not initialised stays empty here too.
      if (mode !== 'submodule' || !existsSync(join(repository, name, '.git'))) continue;
      if (!(await findCommit(join(repository, name), blob)))
        throw new UserError(`The submodule ${name} lacks the commit ${blob}: run git fetch in it.`);
      paths.push(...(await checkOut(to, posix.join(path, name), blob)));
    }
    return paths;
  }

  function forgetWorktrees(): void {
    for (const { repository, folder } of worktrees.splice(0))
      gitBytes(repository, ['worktree', 'remove', '--force', folder], '');
  }

  async function prepareAndWork(scratch: string): Promise<Result> {
    // A project at the top may take its name from its folder.
    const to = join(scratch, basename(from));
    const repositories = await checkOut(to, '.', commit);
    await lendIgnoredFiles({ from, to }, repositories, differing);
    const scratchRoot = join(to, relative(from, root));
    const variables = { ...nxVariables(scratchRoot), ...(await toolVariables({ from, to })) };
    return withVariables(variables, () => work(scratchRoot));
  }

  return withScratchFolder('commit', prepareAndWork, forgetWorktrees);
}

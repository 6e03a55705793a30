import { isUsersToFix, messageOf, UserError } from '@nx-impact/core/model';
import { git, openSnapshot } from '@nx-impact/core/snapshot';
import { analyse } from '../analysis/analyse';
import { CLOUD_VARIABLES } from '../audit/cloud';
import { withCommitCheckedOut } from '../scratch/commit';
import { withVariables } from '../scratch/environment';
import { nxScript } from '../tasks/installed-nx';
import { loadWorkspace } from '../workspace/load';
import { findWorkspaceRoot } from '../workspace/root';
import { refuseUnknownTargets } from '../workspace/target-names';
import { historyOf, type PastCommit } from './history';
import { affectedByNx } from './nx-affected';
import { type FailedCommit, type Replay, type ReplayedCommit, tally, tallyCommit } from './tally';

export interface ReplayRequest {
  readonly cwd: string;
  /** The newest commit to replay. */
  readonly head: string;
  readonly count: number;
  /** The names of the targets. Without them, every test target. */
  readonly targets?: readonly string[] | undefined;
  readonly progress: (progress: ReplayProgress) => void;
}

export interface ReplayProgress {
  readonly done: number;
  readonly total: number;
  /** Missing before the first commit. */
  readonly latest?: ReplayedCommit | FailedCommit;
}

/** Checks out each of the last commits in a scratch folder, and asks both Nx and the selection about it. No test runs. */
export async function replay({ cwd, head, count, targets, progress }: ReplayRequest): Promise<Replay> {
  const root = findWorkspaceRoot(cwd);
  // Without Nx every commit would fail, each after a checkout.
  nxScript(root);
  const { commits: history, warnings } = await historyOf(root, head, count);
  const total = history.length;
  progress({ done: 0, total });

  const results: (ReplayedCommit | FailedCommit)[] = [];
  const replayAll = async (scratch: string) => {
    if (targets) refuseUnknownTargets(await loadWorkspace(await openSnapshot(scratch)), targets);
    const top = (await git(scratch, ['rev-parse', '--show-toplevel'])).trim();
    for (const commit of history) {
      const latest = await replayCommit({ top, root: scratch }, commit, targets);
      results.push(latest);
      progress({ done: results.length, total, latest });
    }
  };
  await withCommitCheckedOut({ root, commit: history[0].commit, differing: [] }, (scratch) =>
    withVariables(CLOUD_VARIABLES, () => replayAll(scratch)),
  );

  const commits = results.filter((result) => 'counts' in result);
  const failures = results.filter((result) => 'error' in result);
  if (commits.length === 0) throw new UserError(`No commit could be replayed. ${failures[0]?.error}`);
  return { ...tally(commits), commits, failures, warnings };
}

/** An old commit may not work with today's packages. That is a result, and no reason to stop. */
async function replayCommit(
  { top, root }: { readonly top: string; readonly root: string },
  past: PastCommit,
  names: readonly string[] | undefined,
): Promise<ReplayedCommit | FailedCommit> {
  const { commit, parent, subject } = past;
  try {
    // In two steps, because git would otherwise run the user's post-checkout hook.
    await git(top, ['read-tree', '--reset', '-u', '--no-recurse-submodules', commit]);
    await git(top, ['update-ref', '--no-deref', 'HEAD', commit]);
    const { selection } = await analyse({
      cwd: root,
      range: { base: parent, head: commit },
      targets: names,
      records: false,
    });
    return tallyCommit(past, selection, await affectedByNx(root, past, selection.targets));
  } catch (error) {
    if (!isUsersToFix(error)) throw error;
    return { commit, subject, error: messageOf(error) };
  }
}

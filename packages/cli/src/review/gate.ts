import { runGate } from '@nx-impact/core/coupling';
import type { ChangeRange, Comparison, Workspace } from '@nx-impact/core/model';
import { compareRevisions, git, openSnapshot } from '@nx-impact/core/snapshot';
import { findWorkspaceRoot, loadWorkspace } from '@nx-impact/plugin/workspace';
import type { Review } from '../reports/review';

export type Revisions = Pick<ChangeRange, 'base' | 'head'>;

/** The gate alone, which asks no test runner. */
export async function gateChange(cwd: string, { base, head }: Revisions): Promise<Review> {
  const workingTree = await openSnapshot(findWorkspaceRoot(cwd));
  const workspace = await loadWorkspace(workingTree);
  const comparison = await compareRevisions(
    workspace.root,
    { base, head },
    workspace.defaultBase,
    workingTree,
  );
  return reviewOf(comparison, workspace);
}

export async function reviewOf(comparison: Comparison, workspace: Workspace): Promise<Review> {
  return {
    base: comparison.base.commit,
    head: comparison.head.commit,
    folder: (await git(workspace.root, ['rev-parse', '--show-prefix'])).trim(),
    verdict: await runGate(comparison, workspace),
  };
}

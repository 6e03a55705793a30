import { openSnapshot } from '@nx-impact/core/snapshot';
import type { UnrunFunction } from '@nx-impact/core/verify';
import { analyse, type Analysis } from '@nx-impact/plugin/analysis';
import { estimateSaving } from '@nx-impact/plugin/run';
import type { Review } from '../reports/review';
import { DEFAULT_BUDGET_SECONDS } from '../verify/budget';
import { forReview } from '../verify/display';
import { reviewOf, type Revisions } from './gate';

export interface ReviewFlags extends Revisions {
  readonly target?: readonly string[];
  readonly verify?: boolean;
  readonly budget?: number;
}

export async function reviewChange(
  cwd: string,
  { base, head, target, verify, budget }: ReviewFlags,
): Promise<Review> {
  const request = { cwd, range: { base, head }, targets: target };
  const analysis = await analyse(request);
  const { comparison, workspace, selection } = analysis;
  const review = {
    ...(await reviewOf(comparison, workspace)),
    selection,
    saving: await estimateSaving(analysis),
    unrun: await unrunIn(analysis),
  };
  if (!verify) return review;
  const { verifyWithProgress } = await import('../verify/verify');
  const functions = await verifyWithProgress({ ...request, budgetSeconds: budget ?? DEFAULT_BUDGET_SECONDS });
  return { ...review, verified: functions.map(forReview) };
}

async function unrunIn({
  workspace,
  targets,
  records,
  comparison,
  decisions,
}: Analysis): Promise<UnrunFunction[]> {
  if (!records) return [];
  const { unrunFunctions } = await import('@nx-impact/core/verify');
  const workingTree = comparison.head.commit ? await openSnapshot(workspace.root) : comparison.head;
  return unrunFunctions(
    { workspace, targets, workingTree, conditionsOf: records.conditionsOf },
    comparison,
    decisions,
  );
}

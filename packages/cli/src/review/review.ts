import { analyse } from '@nx-impact/plugin/analysis';
import { estimateSaving } from '@nx-impact/plugin/run';
import type { Review } from '../reports/review';
import { reviewOf, type Revisions } from './gate';

export interface ReviewFlags extends Revisions {
  readonly target?: readonly string[];
}

export async function reviewChange(cwd: string, { base, head, target }: ReviewFlags): Promise<Review> {
  const analysis = await analyse({ cwd, range: { base, head }, targets: target });
  const { comparison, workspace, selection } = analysis;
  return { ...(await reviewOf(comparison, workspace)), selection, saving: await estimateSaving(analysis) };
}

import { analyse } from '@nx-impact/plugin/analysis';
import type { Review } from '../reports/review';
import { reviewOf, type Revisions } from './gate';

export interface ReviewFlags extends Revisions {
  readonly target?: readonly string[];
}

export async function reviewChange(cwd: string, { base, head, target }: ReviewFlags): Promise<Review> {
  const { comparison, workspace, selection } = await analyse({ cwd, range: { base, head }, targets: target });
  return { ...(await reviewOf(comparison, workspace)), selection };
}

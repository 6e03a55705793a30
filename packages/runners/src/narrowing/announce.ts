import type { Claim } from './claim';
import { leaveTally } from './tally';

export function countFiles(count: number): string {
  return `${count} test file${count === 1 ? '' : 's'}`;
}

/** To stderr, because a runner's stdout may be a JSON report. */
export function say(line: string): void {
  process.stderr.write(`nx-impact: ${line}\n`);
}

/** What each task prints as it starts. `total` is undefined where the runner does not tell. */
export function announce(claim: Claim, skipped: number, total: number | undefined): void {
  leaveTally(claim);
  for (const warning of claim.warnings) say(`warning: ${warning}`);
  const all = total === undefined ? 'all test files' : `${total} of ${countFiles(total)}`;
  switch (claim.mode) {
    case 'refused':
      return say(`running ${all}: ${claim.refusal}`);
    case 'shadow':
      return say(`running ${all} in shadow mode`);
    case 'narrow':
      say(total === undefined ? `running ${all}` : `running ${total - skipped} of ${countFiles(total)}`);
      if (claim.task.remark) say(claim.task.remark);
  }
}

import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '@nx-impact/core/model';
import { announce, say } from '../narrowing/announce';
import { type Claim, findTask } from '../narrowing/claim';
import type { EarlierReport } from '../narrowing/plan';

/** The variables are compared with what a runner has once it has started. Jest sets the first, and Vitest both. */
const RUNNERS_DEFAULTS = [{}, { NODE_ENV: 'test' }, { NODE_ENV: 'test', TEST: 'true' }];

/** The claim of this process's task, if all that its runner would check is true and leaves it nothing to run. */
export function findIdleTask(env: NodeJS.ProcessEnv): Claim | undefined {
  for (const defaults of RUNNERS_DEFAULTS) {
    const claim = findTask({ ...defaults, ...env });
    const idle = claim?.task.idle;
    if (!idle || (idle.report && env['NX_SKIP_NX_CACHE'] === 'true')) return undefined;
    if (claim.mode === 'narrow' && claim.task.selected.length === 0) return claim;
  }
  return undefined;
}

/** False if the runner has to start after all. */
export function endIdleTask(claim: Claim): boolean {
  const { skipped, idle } = claim.task;
  const report = idle?.report;
  const printed = report && attempt(() => restore(report, claim.root));
  if (report && printed === undefined) return false;
  announce(claim, skipped.length, skipped.length);
  if (printed === undefined) return true;
  say("the coverage is that of an earlier run, so its reports and its output come from Nx's cache");
  // In a pseudo-terminal, a line ends with a carriage return too.
  process.stdout.write(printed.replace(/^nx-impact: .*\r?\n/gm, ''));
  return true;
}

/** Puts the outputs in place as Nx does when it replays a task, and returns what that task printed. */
function restore({ folder, outputs, terminalOutput }: EarlierReport, root: string): string {
  const printed = readFileSync(terminalOutput, 'utf8');
  for (const output of outputs) {
    rmSync(join(root, output), { recursive: true, force: true });
    cpSync(join(folder, output), join(root, output), { recursive: true });
  }
  return printed;
}

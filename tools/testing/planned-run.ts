import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plan, PlannedTask } from '@nx-impact/runners/narrowing/plan';
import type { createInstalledRepository } from './installed';
import { cleanEnv, scratchFolder } from './repository';

/** Starts a runner as Nx would, under a plan for its task. */
export function runPlanned(
  { root, takeRuns }: ReturnType<typeof createInstalledRepository>,
  [script, ...args]: string[],
  task: Partial<PlannedTask>,
  mode: Plan['mode'] = 'narrow',
) {
  const path = join(scratchFolder(), 'plan.json');
  const tasks = [{ project: 'lib', target: 'test', selected: [], skipped: [], ...task }];
  writeFileSync(path, JSON.stringify({ root, mode, assumes: {}, warnings: [], tasks } satisfies Plan));
  const env = {
    NX_IMPACT_PLAN: path,
    NX_WORKSPACE_ROOT: root,
    NX_TASK_TARGET_PROJECT: 'lib',
    NX_TASK_TARGET_TARGET: 'test',
  };
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [join(root, 'node_modules', script!), ...args],
    {
      cwd: root,
      encoding: 'utf8',
      env: cleanEnv(env),
    },
  );
  return { status, output: stdout + stderr, said: stderr.match(/(?<=^nx-impact: ).*/gm), ran: takeRuns() };
}

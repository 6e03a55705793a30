// A real runner records, as it does in a task of Nx. Nx itself is left out, which makes a run several times cheaper.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import type { TaskTrace } from '@nx-impact/core/model';
import { sealTraces } from '@nx-impact/core/records';
import { judgeTests } from '@nx-impact/core/select';
import { compareRevisions, openSnapshot } from '@nx-impact/core/snapshot';
import { readTraces, removeTraces } from '@nx-impact/runners/record';
import { loadTestTargets } from '@nx-impact/runners/targets';
import { cleanEnv } from './repository';
import { sketchProject, sketchWorkspace } from './sketch';

/** The project `app` of a repository, whose target `test` is `command`. */
export function recordedTask(root: string, command: string, variables: Record<string, string> = {}) {
  const workspace = sketchWorkspace(root, [sketchProject('app', { test: command })]);
  const task = { NX_WORKSPACE_ROOT: root, NX_TASK_TARGET_PROJECT: 'app', NX_TASK_TARGET_TARGET: 'test' };
  const env = cleanEnv({ ...task, ...variables });
  const conditionsOf = () => ({ key: '', environment: env });

  /** Starts the runner by `program`, and takes the traces that it left. */
  function run([program, ...args]: readonly string[], more: Record<string, string> = {}) {
    const options = {
      cwd: join(root, 'app'),
      env: { ...env, ...more },
      encoding: 'utf8',
      maxBuffer: Infinity,
    } as const;
    const { status, stdout, stderr } = spawnSync(program, args, options);
    const traces = readTraces(root);
    removeTraces(root);
    return { status, output: stdout + stderr, traces };
  }

  async function seal(traces: readonly TaskTrace[]) {
    const workingTree = await openSnapshot(root);
    const targets = await loadTestTargets(workspace, workingTree);
    return sealTraces({ traces, workspace, targets, workingTree, conditionsOf });
  }

  async function judge() {
    const comparison = await compareRevisions(root, { base: 'main', head: '' }, 'main');
    const targets = await loadTestTargets(workspace, comparison.head);
    return judgeTests({ comparison, workspace, targets, records: { conditionsOf } });
  }
  return { run, seal, judge };
}

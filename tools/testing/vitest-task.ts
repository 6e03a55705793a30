import { spawnSync } from 'node:child_process';
import { readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Plan, PlannedTask } from '@nx-impact/runners/narrowing/plan';
import { readTraces, removeTraces } from '@nx-impact/runners/record';
import { createInstalledRepository } from './installed';
import { cleanEnv, scratchFolder, type Files } from './repository';

/** A folder in which another version of Vitest and its coverage providers are installed. */
const OTHER = process.env.OTHER_VITEST;

/** A repository whose `run` starts Vitest as Nx would, and returns the trace with the output. */
export function createVitestRepository(files: Files) {
  const repository = createInstalledRepository({ 'package.json': '{ "type": "module" }', ...files });
  const { root } = repository;
  for (const name of OTHER ? readdirSync(join(OTHER, 'node_modules')) : []) {
    rmSync(join(root, 'node_modules', name), { force: true });
    symlinkSync(resolve(OTHER, 'node_modules', name), join(root, 'node_modules', name));
  }

  const run = (args: string[], { plan, env }: { plan?: Partial<PlannedTask>; env?: object } = {}) => {
    const names = { NX_WORKSPACE_ROOT: root, NX_TASK_TARGET_PROJECT: 'lib', NX_TASK_TARGET_TARGET: 'test' };
    const { status, stdout, stderr } = spawnSync(
      process.execPath,
      [join(root, 'node_modules/vitest/vitest.mjs'), 'run', ...args],
      { cwd: root, encoding: 'utf8', env: cleanEnv({ ...names, ...(plan && planned(root, plan)), ...env }) },
    );
    const [trace] = readTraces(root);
    removeTraces(root);
    return { status, output: stdout + stderr, said: stderr.match(/(?<=^nx-impact: ).*/gm), trace };
  };
  const { version } = require(join(root, 'node_modules/vitest/package.json'));
  return { ...repository, run, major: parseInt(version) };
}

function planned(root: string, task: Partial<PlannedTask>) {
  const path = join(scratchFolder(), 'plan.json');
  const tasks = [{ project: 'lib', target: 'test', selected: [], skipped: [], ...task }];
  const plan: Plan = { root, mode: 'narrow', assumes: {}, warnings: [], tasks };
  writeFileSync(path, JSON.stringify(plan));
  return { NX_IMPACT_PLAN: path };
}

import { basename, extname } from 'node:path';
import type { Project, Workspace } from '@nx-impact/core/model/workspace';
import { selectTests } from '@nx-impact/core/select/select';
import { compareRevisions } from '@nx-impact/core/snapshot/compare';
import { parseOptions } from '@nx-impact/plugin/workspace/options';
import { loadTestTargets } from '@nx-impact/runners/targets';
import { createRepository, type Files } from './repository';

export interface CommandCase {
  readonly files?: Files;
  readonly change?: Files;
  readonly options?: object;
}

/** Selects in a workspace whose project `app` tests with `command`, beside the projects `lib` and `web`. */
export async function selectWith(command: string, { files = {}, change = {}, options }: CommandCase) {
  const { root, write } = createRepository(files, { borrowModules: false });
  write(change);
  const test = {
    executor: 'nx:run-commands',
    options: { command, cwd: 'app' },
    configurations: {},
    workspaceInputs: [],
  };
  const projects = ['app', 'lib', 'web'].map((name) => ({
    ...{ name, root: name, tags: [], dependencies: [], implicitDependencies: [] },
    targets: name === 'app' ? { test } : {},
  })) as unknown as Project[];
  const workspace: Workspace = {
    root,
    defaultBase: 'main',
    options: parseOptions(options),
    projects,
    editedSinceComputed: [],
  };
  const comparison = await compareRevisions(root, { base: 'main' }, 'main');
  const targets = await loadTestTargets(workspace, comparison.head);
  const selection = await selectTests({ comparison, workspace, targets });
  const names = selection.tests.map(({ file }) => basename(file, extname(file)).replace(/^test_|_test$/, ''));
  return { workspace, targets, selection, names };
}

import { basename, extname } from 'node:path';
import { selectTests } from '@nx-impact/core/select/select';
import { compareRevisions } from '@nx-impact/core/snapshot/compare';
import { loadTestTargets } from '@nx-impact/runners/targets/targets';
import { createRepository, type Files } from './repository';
import { sketchProject, sketchWorkspace } from './sketch';

export interface CommandCase {
  readonly files?: Files;
  readonly change?: Files;
  readonly options?: object;
}

/** Selects in a workspace whose project `app` tests with `command`, beside the projects `lib` and `web`. */
export async function selectWith(command: string, { files = {}, change = {}, options }: CommandCase) {
  const { root, write } = createRepository(files, { borrowModules: false });
  write(change);
  const projects = [sketchProject('app', { test: command }), sketchProject('lib'), sketchProject('web')];
  const workspace = sketchWorkspace(root, projects, options);
  const comparison = await compareRevisions(root, { base: 'main' }, 'main');
  const targets = await loadTestTargets(workspace, comparison.head);
  const selection = await selectTests({ comparison, workspace, targets });
  const names = selection.tests.map(({ file }) => basename(file, extname(file)).replace(/^test_|_test$/, ''));
  return { workspace, targets, selection, names };
}

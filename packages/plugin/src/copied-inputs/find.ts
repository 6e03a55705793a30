import type { NxJsonConfiguration, ProjectGraph } from '@nx/devkit';
import type { TargetId } from '@nx-impact/core/model/test-target';
import { startJob } from '../start-job';
import { staleCopies, type StaleCopy } from './stale';

/** Plugins keep global state and may print, so they are loaded in a process of their own. */
export function findStaleCopies(
  tasks: readonly TargetId[],
  source: { readonly graph: ProjectGraph; readonly nxJson: NxJsonConfiguration },
  root: string,
): Promise<StaleCopy[]> {
  const env = {
    ...process.env,
    NX_DAEMON: 'false',
    NX_ISOLATE_PLUGINS: 'false',
    NX_WORKSPACE_ROOT_PATH: root,
  };
  const request = { root, nxJson: source.nxJson };
  return staleCopies(tasks, source, () => startJob('inferredInputs', request, env));
}

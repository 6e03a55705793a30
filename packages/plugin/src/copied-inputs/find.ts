import type { NxJsonConfiguration, ProjectGraph } from '@nx/devkit';
import type { TargetId } from '@nx-impact/core/model';
import { startJob } from '../start-job';
import { staleCopies, type InferredInputs, type StaleCopy } from './stale';

export function findStaleCopies(
  tasks: readonly TargetId[],
  source: { readonly graph: ProjectGraph; readonly nxJson: NxJsonConfiguration },
  root: string,
): Promise<StaleCopy[]> {
  return staleCopies(tasks, source, () => askPlugins(source.nxJson, root));
}

/** Plugins keep global state and may print, so they are loaded in a process of their own. */
export function askPlugins(nxJson: NxJsonConfiguration, root: string): Promise<InferredInputs> {
  const env = {
    ...process.env,
    NX_DAEMON: 'false',
    NX_ISOLATE_PLUGINS: 'false',
    NX_WORKSPACE_ROOT_PATH: root,
  };
  const request = { root, nxJson };
  return startJob('inferredInputs', request, env);
}

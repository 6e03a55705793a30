import type { NxJsonConfiguration, ProjectGraph } from '@nx/devkit';
import { messageOf } from '@nx-impact/core/model/error';
import type { Analysis } from '../analysis/analyse';
import { taskName } from '../tasks/task-id';
import { configurationKey } from '../workspace/configuration-key';
import { findStaleCopies } from './find';
import { describeStale } from './stale';

/** Asking the plugins takes a second or more, so it is done only for a change that could make a copy stale. */
export async function staleCopyWarnings(
  { comparison, targets, workspace }: Analysis,
  source: { readonly graph: ProjectGraph; readonly nxJson: NxJsonConfiguration },
): Promise<string[]> {
  if (configurationKey(comparison.base) === configurationKey(comparison.head)) return [];
  try {
    const [first, ...others] = await findStaleCopies(targets, source, workspace.root);
    if (!first) return [];
    const more = others.length > 0 ? ` "nx-impact doctor" lists ${others.length} more.` : '';
    return [`The inputs that init copied for ${taskName(first)} ${describeStale(first)}${more}`];
  } catch (error) {
    return [`The inputs that init copied could not be checked. ${messageOf(error)}`];
  }
}

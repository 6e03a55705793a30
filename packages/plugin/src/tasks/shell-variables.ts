import { isDeepStrictEqual } from 'node:util';
import type { TargetSelection, Workspace } from '@nx-impact/core/model';
import { planVariables } from '@nx-impact/runners/narrowing';
import { requireInstalled } from './installed-nx';

/**
 * The variables by which runners that no config wires find the plan. They replace the shell's own and have to extend
 * them, so under the daemon they are set only where it is sure to know what the shell has.
 */
export function variablesForHook(
  targets: readonly TargetSelection[],
  workspace: Workspace,
  onDaemon: boolean,
): Record<string, string> {
  const variables = planVariables(targets, process.env, workspace);
  if (!onDaemon) return variables;
  const { version } = requireInstalled(workspace.root)('nx/package.json');
  const [major = 0, minor = 0] = String(version).split('.').map(Number);
  if (major >= 23) return variables;
  // From 22.7 the daemon learns each variable of the shell, but keeps those that the shell has dropped.
  const extendsNothing = isDeepStrictEqual(variables, planVariables(targets, {}, workspace));
  return minor >= 7 && extendsNothing ? variables : {};
}

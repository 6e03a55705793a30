import { realpathSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { NxJsonConfiguration } from '@nx/devkit';
import type { TargetSelection, Workspace } from '@nx-impact/core/model';
import { planVariables } from '@nx-impact/runners/narrowing';
import { runners } from '@nx-impact/runners/targets';
import { toWorkspace } from '../workspace/convert';
import { requireInstalled } from './installed-nx';
import { readComputedGraph } from './runs-tests';

export interface VariablesRequest {
  readonly root: string;
  readonly nxJson: NxJsonConfiguration;
  readonly onDaemon: boolean;
}

/** For a command that has no plan, in which such runners still record. Runs in a child process. */
export async function variablesToRecord({
  root,
  nxJson,
  onDaemon,
}: VariablesRequest): Promise<Record<string, string>> {
  const workspace = toWorkspace(readComputedGraph(root), nxJson, realpathSync.native(root));
  return variablesForHook(
    runners.map(({ name }) => ({ runner: name })),
    workspace,
    onDaemon,
  );
}

/**
 * The variables by which runners that no config wires find the plan. They replace the shell's own and have to extend
 * them, so under the daemon they are set only where it is sure to know what the shell has.
 */
export function variablesForHook(
  targets: readonly Pick<TargetSelection, 'runner'>[],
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

import { realpathSync } from 'node:fs';
import type { NxJsonConfiguration } from '@nx/devkit';
import type { TargetSelection, Workspace } from '@nx-impact/core/model';
import { planVariables } from '@nx-impact/runners/narrowing';
import { runners } from '@nx-impact/runners/targets';
import { toWorkspace } from '../workspace/convert';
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
 * them. The daemon does not always pass the shell's values on to a plugin, so under it they are not set.
 */
export function variablesForHook(
  targets: readonly Pick<TargetSelection, 'runner'>[],
  workspace: Workspace,
  onDaemon: boolean,
): Record<string, string> {
  return onDaemon ? {} : planVariables(targets, process.env, workspace);
}

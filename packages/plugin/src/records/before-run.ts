import type { PreTasksExecutionContext, ProjectGraph } from '@nx/devkit';
import { attempt } from '@nx-impact/core/model';
import { askChild } from '../ask-child';
import { readComputedGraph } from '../tasks/runs-tests';
import { variablesForServers } from './server-tasks';

/** The variables that let the recorder into the tasks that no config wires. A failure only leaves those unrecorded. */
export async function recordingVariables(
  context: PreTasksExecutionContext,
  env: NodeJS.ProcessEnv,
  { onDaemon, isPlanned }: { readonly onDaemon: boolean; readonly isPlanned: boolean },
): Promise<Record<string, string>> {
  const { workspaceRoot: root, nxJsonConfiguration: nxJson, argv = [] } = context;
  const ofServers = attempt(() => variablesForServers(context, env, onDaemon));
  // A plan has these already.
  if (isPlanned || !attempt(() => mayStartPytest(readComputedGraph(root), argv.slice(2))))
    return { ...ofServers };
  const ofRunners = await askChild('variables', { root, nxJson, onDaemon }, env).catch(() => ({}));
  return { ...ofServers, ...ofRunners };
}

function mayStartPytest({ nodes }: ProjectGraph, args: readonly string[]): boolean {
  return Object.values(nodes).some(({ data }) =>
    Object.entries(data.targets ?? {}).some(
      ([name, { options, metadata }]) =>
        args.some((arg) => arg.includes(name)) &&
        JSON.stringify([options, metadata?.['scriptContent']]).includes('pytest'),
    ),
  );
}

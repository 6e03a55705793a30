import type { Snapshot } from '@nx-impact/core/model';
import { commandsOf } from '../command/commands';
import { effectiveOptions } from '../command/options';
import type { ProbeRequest } from '../probe/protocol';
import { envFilesOf, taskEnv } from '../probe/task-env';
import type { RunnerTarget } from '../runner';

export interface Inheritance {
  /** The variables that the runner would start with, if Nx were started from this process. */
  readonly environment: Record<string, string | undefined>;
  /** The files that they may come from, whether or not they exist. */
  readonly envFiles: readonly string[];
}

/** What a target's runner inherits from the shell, from `.env` files and from the target's own command. */
export function inheritanceOf({ id, project, target }: RunnerTarget, workingTree: Snapshot): Inheritance {
  const { envFile } = effectiveOptions(target);
  // Any command before the last only prepares for the tests.
  const command = commandsOf(project, target, workingTree).at(-1) ?? { cwd: '.', env: {} };
  const request: ProbeRequest = {
    ...command,
    ...id,
    configuration: target.defaultConfiguration,
    projectRoot: project.root,
    sourceRoots: [],
    envFile: typeof envFile === 'string' ? envFile : undefined,
    start: { args: [] },
  };
  return { environment: taskEnv(request, workingTree.root), envFiles: envFilesOf(request) };
}

import { fork } from 'node:child_process';
import type { NxJsonConfiguration, ProjectGraph } from '@nx/devkit';
import { UserError } from '@nx-impact/core/model/error';
import { bundlePath } from '@nx-impact/core/model/installation';
import type { Workspace } from '@nx-impact/core/model/workspace';

export interface NxAnswer {
  readonly workspace: Workspace;
  /** The files and folders that hold local plugins. */
  readonly pluginPaths: readonly string[];
  /** What `workspace` was made from. It can be large, so it is sent only on request. */
  readonly source?: { readonly graph: ProjectGraph; readonly nxJson: NxJsonConfiguration };
}

const TIMEOUT_MINUTES = 10;

/** Asks the workspace's own Nx, in a child process, because it keeps global state and may print or exit. */
export function askNx(root: string, { withSource = false } = {}): Promise<NxAnswer> {
  const child = fork(bundlePath('nx-child'), withSource ? ['with-source'] : [], {
    cwd: root,
    // A daemon started from here would outlive the command.
    env: { ...process.env, NX_DAEMON: 'false', NX_WORKSPACE_ROOT_PATH: root },
    execArgv: [],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    timeout: TIMEOUT_MINUTES * 60_000,
    killSignal: 'SIGKILL',
  });
  return new Promise((resolve, reject) => {
    child.on('error', reject);
    child.on('message', (message: Partial<NxAnswer & { error: string }>) => {
      if (message.error) reject(new UserError(message.error));
      else if (message.workspace) resolve(message as NxAnswer);
    });
    child.on('close', () => {
      const cause = child.killed ? `took over ${TIMEOUT_MINUTES} minutes` : 'stopped';
      const remedy = 'run "nx show projects --verbose" and fix what it reports';
      reject(new UserError(`Nx ${cause} while computing the project graph: ${remedy}.`));
    });
  });
}

import type { NxJsonConfiguration, ProjectGraph } from '@nx/devkit';
import { Child } from '@nx-impact/core/child';
import { bundlePath, UserError, type Workspace } from '@nx-impact/core/model';

export interface NxAnswer {
  readonly workspace: Workspace;
  /** The files and folders that hold local plugins. */
  readonly pluginPaths: readonly string[];
  /** What `workspace` was made from. It can be large, so it is sent only on request. */
  readonly source?: { readonly graph: ProjectGraph; readonly nxJson: NxJsonConfiguration };
}

export interface NxQuestion {
  readonly withSource: boolean;
}

const TIMEOUT_MINUTES = 10;

/** Asks the workspace's own Nx, in a child process, because it keeps global state and may print or exit. */
export async function askNx(root: string, { withSource = false } = {}): Promise<NxAnswer> {
  const child = new Child<NxQuestion, NxAnswer>(bundlePath('nx-child'), {
    cwd: root,
    // A daemon started from here would outlive the command.
    env: { ...process.env, NX_DAEMON: 'false', NX_WORKSPACE_ROOT_PATH: root },
  });
  const reply = await child.ask({ withSource }, { seconds: TIMEOUT_MINUTES * 60 });
  child.release();
  if (reply.kind === 'answer') return reply.answer;
  if (reply.kind === 'error') throw new UserError(reply.message);
  const cause = reply.kind === 'timeout' ? `took over ${TIMEOUT_MINUTES} minutes` : 'stopped';
  const remedy = 'run "nx show projects --verbose" and fix what it reports';
  throw new UserError(`Nx ${cause} while computing the project graph: ${remedy}.`);
}

// The variables by which the recorder gets into servers, and into every Node process that they start.
import { bundlePath } from '@nx-impact/core/model';
import type { Session } from '../record/session';

export const SERVERS_VARIABLE = 'NX_IMPACT_SERVERS';

export interface ServerTicket extends Session {
  /** The tasks that are servers, as `project:target`. Without it, any process that gets the ticket is one. */
  readonly tasks?: readonly string[] | undefined;
}

export function serverVariables(ticket: ServerTicket, env: NodeJS.ProcessEnv): Record<string, string> {
  const preload = `--require ${JSON.stringify(bundlePath('server-preload'))}`;
  const given = env['NODE_OPTIONS'] ?? '';
  return {
    NODE_OPTIONS: given.includes(preload) ? given : `${preload} ${given}`.trim(),
    [SERVERS_VARIABLE]: JSON.stringify(ticket),
  };
}

/** The folder in which the servers among this command's tasks leave their slices. */
export function folderOfServerTasks(env: NodeJS.ProcessEnv): string | undefined {
  const ticket: ServerTicket | undefined = JSON.parse(env[SERVERS_VARIABLE] || 'null') ?? undefined;
  return ticket?.folder;
}

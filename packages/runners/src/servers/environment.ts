// The variables by which the recorder gets into servers, and into every Node process that they start.
import { existsSync } from 'node:fs';
import { attempt, bundlePath } from '@nx-impact/core/model';
import type { Session } from '../record/session';

export const SERVERS_VARIABLE = 'NX_IMPACT_SERVERS';

export interface ServerTicket extends Session {
  /** The tasks that are servers, as `project:target`. Without it, any process that gets the ticket is one. */
  readonly tasks?: readonly string[] | undefined;
  /** The test tasks that depend on those. */
  readonly clients?: readonly string[] | undefined;
}

export function serverVariables(ticket: ServerTicket, env: NodeJS.ProcessEnv): Record<string, string> {
  const preload = preloadFlag();
  const given = env['NODE_OPTIONS'] ?? '';
  return {
    NODE_OPTIONS: given.includes(preload) ? given : `${preload} ${given}`.trim(),
    [SERVERS_VARIABLE]: JSON.stringify(ticket),
  };
}

/** Where the servers of this task leave their slices: those that it starts, and those that are tasks themselves. */
export function serverFolders(session: Session, env: NodeJS.ProcessEnv): string[] {
  const { folder, clients = [] } = ticketOf(env) ?? {};
  const task = `${env['NX_TASK_TARGET_PROJECT']}:${env['NX_TASK_TARGET_TARGET']}`;
  return folder && clients.includes(task) ? [session.folder, folder] : [session.folder];
}

/** Whether this process was started by a server that is being recorded. */
export function isInServer(env: NodeJS.ProcessEnv): boolean {
  const ticket = ticketOf(env);
  return ticket !== undefined && !ticket.tasks && existsSync(ticket.folder);
}

/** `NODE_OPTIONS` as the user set it. */
export function withoutPreload(env: NodeJS.ProcessEnv): string {
  return (env['NODE_OPTIONS'] ?? '').replace(preloadFlag(), '').trim();
}

function preloadFlag(): string {
  return `--require ${JSON.stringify(bundlePath('server-preload'))}`;
}

function ticketOf(env: NodeJS.ProcessEnv): ServerTicket | undefined {
  return attempt(() => JSON.parse(env[SERVERS_VARIABLE] ?? ''));
}

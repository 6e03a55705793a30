// The variables by which the recorder gets into servers, and into every Node process that they start.
import { existsSync } from 'node:fs';
import { attempt, bundlePath } from '@nx-impact/core/model';
import type { Session } from '../record/session';

export const SERVERS_VARIABLE = 'NX_IMPACT_SERVERS';

export interface ServerTicket extends Session {
  /** The tasks that are servers, as `project:target`. Without it, any process that gets the ticket is one. */
  readonly tasks?: readonly string[] | undefined;
}

export function serverVariables(ticket: ServerTicket, env: NodeJS.ProcessEnv): Record<string, string> {
  const preload = preloadFlag();
  const given = env['NODE_OPTIONS'] ?? '';
  return {
    NODE_OPTIONS: given.includes(preload) ? given : `${preload} ${given}`.trim(),
    [SERVERS_VARIABLE]: JSON.stringify(ticket),
  };
}

/** The folder in which the servers among this command's tasks leave their slices. */
export function folderOfServerTasks(env: NodeJS.ProcessEnv): string | undefined {
  return ticketOf(env)?.folder;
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

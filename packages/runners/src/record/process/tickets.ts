// A ticket lets the recorder into a process or a thread, and tells whose child that is.
import { randomUUID } from 'node:crypto';
import { isMainThread } from 'node:worker_threads';
import { bundlePath, type Gap } from '@nx-impact/core/model';
import { now, type Event } from '../events';
import type { Session } from '../session';
import { asFollowed } from './followed';
import { isOutermostLog } from './log';

/** The name of a process's variable, and of a thread's environment data. The child removes it before it runs. */
export const TICKET = 'NX_IMPACT_TICKET';

export interface Ticket {
  readonly session: Session;
  readonly id: string;
  /** Whether the child was started for all test files alike, as by a global setup. */
  readonly isShared?: boolean | undefined;
  /** What the child would have had without the recorder. */
  readonly nodeOptions?: string | undefined;
}

// Neither may be looked up while a test runs, which may have mocked what it takes.
export const PRELOAD = bundlePath('record-preload');
const prefix = randomUUID();
let issued = 0;

export function issueTicket(session: Session): Ticket {
  const parent = asFollowed();
  const isMain = isMainThread && session.folder.endsWith(`-${process.pid}`);
  return { session, id: `${prefix}-${issued++}`, isShared: parent?.isShared ?? (isMain && isOutermostLog()) };
}

/** The variables with which Node processes are entered, and the event that makes them children of a part. */
export function followedEnvironment(
  session: Session,
  env: NodeJS.ProcessEnv,
  gap: Gap = { kind: 'process', note: 'starts a process that the recorder could not enter' },
): { env: NodeJS.ProcessEnv; event: Event } {
  const nodeOptions = env['NODE_OPTIONS'];
  const ticket: Ticket = { ...issueTicket(session), nodeOptions };
  const preload = `--require ${JSON.stringify(PRELOAD)}`;
  return {
    env: { ...env, NODE_OPTIONS: `${preload} ${nodeOptions ?? ''}`, [TICKET]: JSON.stringify(ticket) },
    event: { kind: 'child', value: ticket.id, time: now(), gap, entries: 1 },
  };
}

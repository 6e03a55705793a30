import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { attempt, cacheFolder } from '@nx-impact/core/model';

/** `off` turns recording off, and leaves narrowing on. */
export const RECORD_VARIABLE = 'NX_IMPACT_RECORD';

/** What the processes of one recording share. It is plain JSON. */
export interface Session {
  /** The real path of the workspace. */
  readonly root: string;
  /** Where they leave what they saw, until the main process gathers it. */
  readonly folder: string;
}

/** The session whose main process has this id. Containers that share a checkout may have the same ids. */
export function sessionOf(pid: number): Session | undefined {
  const given = process.env['NX_WORKSPACE_ROOT'];
  const root = given && attempt(() => realpathSync.native(given));
  if (!root) return undefined;
  const machine = createHash('sha1').update(hostname()).digest('hex').slice(0, 8);
  return { root, folder: join(cacheFolder(root), 'recording', `${machine}-${pid}`) };
}

/** The session of this process or of its parent. No variable names it, since tests would see one. */
export function findSession(): Session | undefined {
  return [process.pid, process.ppid].map(sessionOf).find((session) => session && existsSync(session.folder));
}

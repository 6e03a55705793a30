import { createHash } from 'node:crypto';
import { existsSync, readdirSync, realpathSync, rmSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';
import { attempt, cacheFolder } from '@nx-impact/core/model';

/** `off` turns recording off, and leaves narrowing on. */
export const RECORD_VARIABLE = 'NX_IMPACT_RECORD';

const DAY = 24 * 60 * 60 * 1000;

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

/** A runner that is killed, or whose global setup fails, leaves its session's folder behind. */
export function removeAbandoned({ folder }: Session): void {
  for (const name of attempt(() => readdirSync(dirname(folder))) ?? []) {
    const other = join(dirname(folder), name);
    attempt(() => Date.now() - statSync(other).mtimeMs > DAY && rmSync(other, { recursive: true }));
  }
}

// The files of a session's folder that carry parts from workers to the main process.
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cutServers } from '../servers/cut';
import { serverFolders } from '../servers/environment';
import { now, type Part } from './events';
import { unobserved } from './process/log';
import type { Session } from './session';
import { writeWhole } from './write-whole';

/** Stands in place of a test file, for what ran for all files alike. */
export const COMMON = '';
const SUFFIX = '.part';

export interface LeftPart extends Part {
  /** The absolute path of a test file, or `COMMON`. */
  readonly owner: string;
  readonly leftAt: number;
  /** Whether it only adds to a part that the test file left itself. */
  readonly isAdded?: boolean;
}

/** What a server does after a file has ended is not that file's, so the servers are asked to tell what they did. */
export function leavePart(session: Session, owner: string, part: Part): void {
  writePart(session, owner, part);
  if (owner !== COMMON) markFileBoundary(session);
}

/** Called as a test file begins, too, so that what the servers did for a global setup is not taken for that file's. */
export function markFileBoundary(session: Session): void {
  cutServers(unobserved(() => serverFolders(session, process.env)));
}

export function writePart(session: Session, owner: string, part: Part & Pick<LeftPart, 'isAdded'>): void {
  const left: LeftPart = { ...part, owner, leftAt: now() };
  writeWhole(join(session.folder, randomUUID() + SUFFIX), JSON.stringify(left));
}

export function readParts({ folder }: Session): LeftPart[] {
  return readdirSync(folder)
    .filter((name) => name.endsWith(SUFFIX))
    .map((name): LeftPart => JSON.parse(readFileSync(join(folder, name), 'utf8')));
}

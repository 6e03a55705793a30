// The files of a session's folder that carry parts from workers to the main process.
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Part } from './events';
import { unobserved } from './process/log';
import type { Session } from './session';

/** Stands in place of a test file, for what ran for all files alike. */
export const COMMON = '';
const SUFFIX = '.part';

export interface LeftPart extends Part {
  /** The absolute path of a test file, or `COMMON`. */
  readonly owner: string;
}

export function leavePart(session: Session, owner: string, part: Part): void {
  const left: LeftPart = { ...part, owner };
  writeWhole(join(session.folder, randomUUID() + SUFFIX), JSON.stringify(left));
}

export function readParts({ folder }: Session): LeftPart[] {
  return readdirSync(folder)
    .filter((name) => name.endsWith(SUFFIX))
    .map((name): LeftPart => JSON.parse(readFileSync(join(folder, name), 'utf8')));
}

/** A library for this would listen for signals, which changes how the test's process dies. */
export function writeWhole(path: string, text: string): void {
  const draft = `${path}.${randomUUID()}`;
  unobserved(() => {
    writeFileSync(draft, text);
    renameSync(draft, path);
  });
}

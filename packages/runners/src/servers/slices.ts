// A process that outlives a test file tells what it did in slices of time, which are dealt to the files afterwards.
import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '@nx-impact/core/model';
import type { Part } from '../record/events';
import { writeWhole } from '../record/write-whole';
import { unobserved } from '../record/process/log';

/** Times are those of `now`. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

export interface Slice extends Span, Part {
  /** The same for all slices of one process or thread. */
  readonly process: string;
  /** Whether its results stay in the process, as those of loading a module do. */
  readonly lasts: boolean;
  /** Whether a server began it with its first client, which may only have asked whether it was up. */
  readonly isSecond?: boolean;
  /** Whether the process then waited for a child, and so ran nothing. */
  readonly isBlocked?: boolean;
  /** Whether the process ended with it. */
  readonly isLast?: boolean;
}

/** A server that can be asked for a slice. */
export interface Registration {
  readonly process: string;
  readonly pid: number;
  readonly address: string;
  readonly since: number;
}

/** The time by which a server was found to have been killed. */
export interface Death {
  readonly process: string;
  readonly time: number;
}

/** Files of one kind, each with one JSON value, that any process may add to a folder. */
export class Notes<Note> {
  constructor(private readonly kind: string) {}

  leave(folder: string, note: Note): void {
    // A folder that is gone belongs to a run that has ended, and is not made again.
    unobserved(() => attempt(() => mkdirSync(join(folder, this.kind))));
    writeWhole(join(folder, this.kind, `${randomUUID()}.json`), JSON.stringify(note));
  }

  read(folder: string): Note[] {
    return unobserved(() => {
      const own = join(folder, this.kind);
      const names = (attempt(() => readdirSync(own)) ?? []).filter((name) => name.endsWith('.json'));
      return names.map((name): Note => JSON.parse(readFileSync(join(own, name), 'utf8')));
    });
  }
}

export const serverSlices = new Notes<Slice>('slices');
export const registrations = new Notes<Registration>('servers');
export const deaths = new Notes<Death>('deaths');

/** Holds the time at which a process last left a slice. */
export function lastCutFile(folder: string, process: string): string {
  return join(folder, `${process}.cut`);
}

export function overlap(a: Span, b: Span): boolean {
  return a.from < b.to && b.from < a.to;
}

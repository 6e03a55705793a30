// A process that outlives a test file tells what it did in slices of time, which are dealt to the files afterwards.
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '@nx-impact/core/model';
import type { Part } from '../record/events';
import { writeWhole } from '../record/parts';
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
  /** Whether the process ended with it. */
  readonly isLast?: boolean;
}

/** A server that can be asked for a slice. */
export interface Registration {
  readonly process: string;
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
  constructor(private readonly suffix: string) {}

  leave(folder: string, note: Note): void {
    writeWhole(join(folder, `${randomUUID()}.${this.suffix}`), JSON.stringify(note));
  }

  read(folder: string): Note[] {
    return unobserved(() => {
      const names = (attempt(() => readdirSync(folder)) ?? []).filter((name) =>
        name.endsWith(`.${this.suffix}`),
      );
      return names.map((name): Note => JSON.parse(readFileSync(join(folder, name), 'utf8')));
    });
  }
}

export const serverSlices = new Notes<Slice>('slice');
export const registrations = new Notes<Registration>('server');
export const deaths = new Notes<Death>('death');

export function overlap(a: Span, b: Span): boolean {
  return a.from < b.to && b.from < a.to;
}

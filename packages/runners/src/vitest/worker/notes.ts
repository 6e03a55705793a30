// What Vitest's main process and its workers tell each other, beside the recorder's parts.
import { createHash } from 'node:crypto';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { attempt } from '@nx-impact/core/model';
import { unobserved, type Session } from '../../record';
import type { TakenCoverage } from '../coverage/taken';

/** The name under which a project provides its settings. */
export const SETTINGS_KEY = 'nx-impact';

export interface WorkerSettings {
  readonly session: Session;
  readonly project: string;
  /** Vitest's `dist`. */
  readonly vitestFolder: string;
  /** The module that the user's config names as its `runner`. */
  readonly ownRunner: string | undefined;
  /** Whether a worker may run several files. */
  readonly sharesScope: boolean;
  /** The provider whose coverage is to be kept. */
  readonly coverage: 'v8' | 'istanbul' | undefined;
}

/** What only the worker knows about how a file ran. */
export interface Notes {
  /** Whether it ran under a filter, or updated its snapshots. */
  readonly isPartial: boolean;
  /** Whether its code may mark tests as `only`. */
  readonly mayFocus: boolean;
  readonly residue?: readonly string[] | undefined;
  readonly coverage?: TakenCoverage | undefined;
}

/** A file that runs again replaces its notes. */
export function leaveNotes({ session, project }: WorkerSettings, path: string, notes: Notes): void {
  unobserved(() => writeFileSync(notesPath(session, project, path), JSON.stringify(notes)));
}

export function readNotes(session: Session, project: string, path: string): Notes | undefined {
  return attempt(() => JSON.parse(read(notesPath(session, project, path))));
}

export function noteUnmapped({ folder }: Session, path: string): void {
  unobserved(() => attempt(() => appendFileSync(join(folder, 'unmapped'), `${resolve(path)}\0`)));
}

export function readUnmapped({ folder }: Session): Set<string> {
  return new Set(attempt(() => read(join(folder, 'unmapped')))?.split('\0'));
}

function notesPath({ folder }: Session, project: string, path: string): string {
  return join(folder, `${createHash('sha1').update(`${project}\0${path}`).digest('hex')}.notes`);
}

function read(path: string): string {
  return unobserved(() => readFileSync(path, 'utf8'));
}

// What a worker saw of one file's coverage, in the form in which it leaves that for the main process.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Counts } from '../../coverage';
import { writeWhole, type ScriptCoverage, type Session } from '../../record';

export interface TakenCoverage {
  /** Vite's environment, or before Vitest 4 the mode of transforming. */
  readonly environment: string;
  readonly modules: readonly TakenModule[];
  /** The files that ran, and of which the recorder has neither the code nor all counts. */
  readonly opaque: readonly string[];
  /** With Istanbul: by the id of each module, what this file added. */
  readonly counts?: Readonly<Record<string, Counts>> | undefined;
}

export interface TakenModule {
  readonly id: string;
  /** For `readCode`. It is missing where Node ran the file as it is. */
  readonly code?: string | undefined;
  readonly offset: number;
  /** With V8. */
  readonly script?: Pick<ScriptCoverage, 'url' | 'functions'> | undefined;
}

/** The session's folder is deleted as the task ends, so no text outlasts it. */
export function leaveCode({ folder }: Session, code: string): string {
  const name = `${createHash('sha1').update(code).digest('hex')}.code`;
  if (!existsSync(join(folder, name))) writeWhole(join(folder, name), code);
  return name;
}

export function readCode({ folder }: Session, name: string): string {
  return readFileSync(join(folder, name), 'utf8');
}

export function fileOf(id: string): string {
  return resolve(id.replace(/\?.*/, ''));
}

/** The URL by which the inspector names a script. It escapes fewer characters than `pathToFileURL`. */
export function urlOf(id: string): string {
  const url = new URL('file://');
  url.pathname = id.replaceAll('%', '%25');
  return url.href;
}

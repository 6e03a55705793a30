// Node's functions as they were before any test ran. A call through the module would show up in a test's spy.
import fs from 'node:fs';
import path from 'node:path';
import url from 'node:url';

export const { closeSync, openSync, readSync, statSync, writeSync } = fs;
export const { basename, delimiter, dirname, sep } = path;
export const { fileURLToPath } = url;

const { resolve } = path;
const { cwd } = process;

export function absolute(...segments: string[]): string {
  return resolve(cwd(), ...segments);
}

/** The same words as `printOfPath` has for a probe. */
export function kindOfPath(file: string): 'absent' | 'folder' | 'file' {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) return 'absent';
    return stats.isDirectory() ? 'folder' : 'file';
  } catch {
    return 'absent';
  }
}

// Remembers which entry of Nx's cache has the report for a key. The reports stay there, as they hold source text.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeCacheFile } from '@nx-impact/core/cache';
import { attempt, cacheFolder } from '@nx-impact/core/model';
import type { EarlierReport } from '@nx-impact/runners/idle';
import { requireInstalled } from '../tasks/installed-nx';

/** A key, and the hash of the task that made its report. */
export type Note = readonly [key: string, hash: string];

const FILE = 'reports.json';
const NOTES_KEPT = 2000;

export function addNotes(root: string, notes: readonly Note[]): void {
  writeCacheFile(root, FILE, JSON.stringify([...readNotes(root), ...notes].slice(-NOTES_KEPT)));
}

/** The result finds a report only if Nx still has every one of the outputs. */
export function reportFinder(
  root: string,
): (key: string, outputs: readonly string[]) => EarlierReport | undefined {
  const hashes = new Map(readNotes(root));
  return (key, outputs) => {
    const hash = hashes.get(key);
    if (hash === undefined || outputs.length === 0) return undefined;
    const { cacheDir } = requireInstalled(root)('nx/src/utils/cache-directory');
    const folder = join(cacheDir, hash);
    const isKept = outputs.every((output) => existsSync(join(folder, output)));
    return isKept ? { folder, outputs, terminalOutput: join(cacheDir, 'terminalOutputs', hash) } : undefined;
  };
}

function readNotes(root: string): Note[] {
  const notes: unknown = attempt(() => JSON.parse(readFileSync(join(cacheFolder(root), FILE), 'utf8')));
  const isNote = (note: unknown): note is Note =>
    Array.isArray(note) && note.length === 2 && note.every((part) => /^[\w-]+$/.test(part));
  return Array.isArray(notes) ? notes.filter(isNote).map(([key, hash]) => [key, String(hash)]) : [];
}

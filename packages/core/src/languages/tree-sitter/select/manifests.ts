import { posix } from 'node:path';
import type { Snapshot } from '../../../model/snapshot';
import { digest } from '../syntax';
import { append } from '../symbol-table';
import { keyOf, type Part } from './program';

export const blobsOf = (snapshot: Snapshot, files: readonly string[]): string =>
  digest(files.flatMap((file) => [file, snapshot.files.get(file)?.blob]));

export const foldersAbove = (path: string): string[] =>
  path === '.' ? [] : [...foldersAbove(posix.dirname(path)), posix.dirname(path)];

/**
 * The part `manifests <folder>`: the files in or above a folder that decide which dependencies its code gets.
 * `pattern` matches the end of such a file's path, from the folder that it governs.
 */
export function findManifests(snapshot: Snapshot, pattern: RegExp): (folder: string) => Part {
  const byFolder = new Map<string, string[]>();
  for (const file of [...snapshot.files.keys()].filter((path) => pattern.test(path)).sort()) {
    append(byFolder, file.replace(pattern, '') || '.', file);
  }
  return (folder) => {
    const files = byFolder.get(folder) ?? [];
    // Leading straight to the folders that have any keeps chains of evidence short.
    const above = foldersAbove(folder).filter((outer) => byFolder.has(outer));
    return {
      kind: 'package',
      note: 'depends on a manifest or lockfile',
      files,
      fingerprint: blobsOf(snapshot, files),
      uses: above.map((outer) => keyOf('manifests', outer)),
    };
  };
}

import { readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../model/error';
import type { FileEntry, Snapshot } from '../model/snapshot';
import { gitBytes } from './git';

const decoder = new TextDecoder();

/**
 * A snapshot that reads a file from the checkout where that has the same content, and otherwise from git.
 * This spares processes, and spares a partial clone from fetching what it has on disk.
 * As in git, the text of a symbolic link is its target. A submodule has none.
 */
export function createSnapshot(
  root: string,
  commit: string | undefined,
  files: Snapshot['files'],
  checkout: Snapshot['files'] | undefined,
): Snapshot {
  function readAll(paths: readonly string[]) {
    const texts = new Map<string, string>();
    const stored = new Map<string, string>();
    for (const path of paths) {
      const entry = files.get(path);
      if (!entry || entry.mode === 'submodule') continue;
      const onDisk = checkout?.get(path);
      const text = onDisk?.blob === entry.blob ? readFromDisk(join(root, path), onDisk) : undefined;
      if (text === undefined) stored.set(path, entry.blob);
      texts.set(path, text ?? '');
    }
    for (const [path, text] of readBlobs(root, stored)) texts.set(path, text);
    return texts;
  }
  return { root, commit, files, readAll, read: (path) => readAll([path]).get(path) };
}

/** Undefined for a file that a sparse checkout leaves out. */
function readFromDisk(file: string, { mode }: FileEntry) {
  try {
    return mode === 'symlink' ? readlinkSync(file) : decoder.decode(readFileSync(file));
  } catch {
    return undefined;
  }
}

function* readBlobs(root: string, blobs: ReadonlyMap<string, string>): Generator<[string, string]> {
  if (blobs.size === 0) return;
  const output = gitBytes(root, ['cat-file', '--batch'], `${[...blobs.values()].join('\n')}\n`);
  let offset = 0;
  for (const path of blobs.keys()) {
    const start = output.indexOf('\n', offset) + 1;
    const [, type, size] = output.toString('latin1', offset, start - 1).split(' ');
    if (type !== 'blob') {
      throw new UserError(
        `Neither the checkout nor git has the content of ${path}: run git fetch and try again.`,
      );
    }
    yield [path, decoder.decode(output.subarray(start, start + Number(size)))];
    offset = start + Number(size) + 1;
  }
}

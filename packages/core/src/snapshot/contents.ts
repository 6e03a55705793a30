import { lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../model/error';
import type { FileEntry, Snapshot } from '../model/snapshot';
import { hashNameOf, objectId } from './entries';
import { gitBytes } from './git';

const decoder = new TextDecoder();
/** The coarsest file systems round the time of a change down by this much. */
const CLOCK_STEP_MS = 2000;
/** More than these are read for the parser, which asks only once. */
const FEW_BLOBS = 50;

/** The files on disk, and when git began to list them. */
export interface Checkout {
  readonly files: Snapshot['files'];
  readonly listedAt: number;
}

/**
 * A snapshot that reads a file from the checkout where that has the same content, and otherwise from git.
 * This spares processes, and spares a partial clone from fetching what it has on disk.
 * As in git, the text of a symbolic link is its target. A submodule has none.
 */
export function createSnapshot(
  root: string,
  commit: string | undefined,
  files: Snapshot['files'],
  checkout: Checkout | undefined,
): Snapshot {
  const outdated = new Set<string>();
  /** The texts that are asked for again and again, and those that took a process to read. */
  const kept = new Map<string, string>();

  function readFromCheckout(path: string, { blob }: FileEntry): string | undefined {
    const entry = checkout?.files.get(path);
    if (!checkout || entry?.blob !== blob) return undefined;
    const file = join(root, path);
    const bytes = readFromDisk(file, entry);
    if (!bytes) return undefined;
    if (!isStillBlob(file, bytes, blob, checkout.listedAt)) {
      // Git has the content of a commit, but not that of an edit.
      if (commit) return undefined;
      outdated.add(path);
    }
    return decoder.decode(bytes);
  }

  function readAll(paths: readonly string[]) {
    const texts = new Map<string, string>();
    const stored = new Map<string, string>();
    for (const path of paths) {
      const entry = files.get(path);
      if (!entry || entry.mode === 'submodule') continue;
      const text = kept.get(path) ?? readFromCheckout(path, entry);
      if (text === undefined) stored.set(path, entry.blob);
      else if (path.endsWith('.json')) kept.set(path, text);
      texts.set(path, text ?? '');
    }
    for (const [path, text] of readBlobs(root, stored)) {
      texts.set(path, text);
      if (stored.size <= FEW_BLOBS) kept.set(path, text);
    }
    return texts;
  }
  return { root, commit, files, outdated, readAll, read: (path) => readAll([path]).get(path) };
}

/** Undefined for a file that a sparse checkout leaves out. */
function readFromDisk(file: string, { mode }: FileEntry) {
  try {
    return mode === 'symlink' ? readlinkSync(file, 'buffer') : readFileSync(file);
  } catch {
    return undefined;
  }
}

function isStillBlob(file: string, bytes: Buffer, blob: string, listedAt: number): boolean {
  const matches = (content: Buffer) => objectId(hashNameOf(blob), content) === blob;
  if (matches(bytes)) return true;
  // Git may have converted the line ends, or passed the content through a filter.
  if (matches(Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1'))) return true;
  const changedAt = lstatSync(file, { throwIfNoEntry: false })?.ctimeMs ?? Infinity;
  return changedAt < listedAt - CLOCK_STEP_MS;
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

import {
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  type Stats,
  statSync,
  symlinkSync,
} from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { dirname, join, posix, relative, resolve, sep } from 'node:path';
import { UserError } from '@nx-impact/core/model';

/** The real paths of the top of the user's repository, and of the scratch folder that stands in for it. */
export interface Relocation {
  readonly from: string;
  readonly to: string;
}

/** The counterpart in the scratch folder of an absolute path, or undefined for a path outside the repository. */
export function relocated({ from, to }: Relocation, path: string): string | undefined {
  return (path + sep).startsWith(from + sep) ? join(to, relative(from, path)) : undefined;
}

/**
 * Copies files and folders, given from the top of the repository, except those for which `isLeft` is true.
 * A hard link would be cheaper, but would let a test write into the checkout.
 */
export async function copyPaths(
  relocation: Relocation,
  paths: readonly string[],
  isLeft: (path: string, stats: Stats) => boolean = () => false,
): Promise<void> {
  const { from, to } = relocation;
  const rounds = [paths];
  const copyEntry = async (path: string) => {
    const [source, copy] = [join(from, path), join(to, path)];
    const stats = lstatSync(source, { throwIfNoEntry: false });
    if (!stats || source === to || isLeft(path, stats)) return;
    if (stats.isFile()) await copyFile(source, copy, constants.COPYFILE_FICLONE);
    else if (stats.isSymbolicLink()) copyLink(relocation, path);
    else if (stats.isDirectory()) {
      mkdirSync(copy, { recursive: true });
      rounds.push(readdirSync(source).map((name) => posix.join(path, name)));
    }
  };
  try {
    // A folder at a time, so that an interruption is heard at once and leaves little in flight.
    for (const round of rounds) await Promise.all(round.map(copyEntry));
  } catch (error) {
    const { message } = error as Error;
    throw new UserError(
      `Could not copy the checkout (${message}): fix that, or point TMPDIR at a folder with room.`,
    );
  }
}

/** Puts a link at `path` in the scratch folder, which leads to the original. */
export function linkToOriginal({ from, to }: Relocation, path: string): void {
  link(join(from, path), join(to, path), join(from, path));
}

/** Where the link at `path` leads in one step, as an absolute path. */
export function targetOf({ from }: Relocation, path: string): string {
  const source = join(from, path);
  const target = resolve(realpathSync.native(dirname(source)), readlinkSync(source));
  // An absolute link may name the repository by way of another link, as /tmp is one on macOS.
  const isPlain = target.startsWith(from + sep) || !existsSync(target);
  return isPlain ? target : realpathSync.native(target);
}

/** A link into the checkout leads into the copy, and any other leads where it did. */
function copyLink(relocation: Relocation, path: string): void {
  const copy = join(relocation.to, path);
  const target = targetOf(relocation, path);
  const moved = relocated(relocation, target);
  link(moved ? relative(dirname(copy), moved) || '.' : target, copy, target);
}

function link(target: string, path: string, original: string): void {
  // Windows makes a junction without special rights.
  const isFolder = existsSync(original) && statSync(original).isDirectory();
  symlinkSync(target, path, isFolder ? 'junction' : 'file');
}

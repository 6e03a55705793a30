import {
  constants,
  type Dirent,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { UserError } from '@nx-impact/core/model/error';
import type { Snapshot } from '@nx-impact/core/model/snapshot';
import { git } from '@nx-impact/core/snapshot/git';

/** A disposable copy of the checkout, in a repository of its own whose one commit is the working tree. */
export interface Scratch {
  readonly root: string;
  /** Runs `work` with these files rewritten, or for null removed, and then puts them back. */
  withEdits<Result>(edits: ReadonlyMap<string, string | null>, work: () => Promise<Result>): Promise<Result>;
}

const leftBehind = /(?:^|[\\/])(?:\.git|\.nx[\\/](?:cache|workspace-data|impact))$/;
const signals = ['SIGINT', 'SIGTERM'] as const;

export async function withScratch<Result>(
  workingTree: Snapshot,
  work: (scratch: Scratch) => Promise<Result>,
): Promise<Result> {
  const top = realpathSync.native((await git(workingTree.root, ['rev-parse', '--show-toplevel'])).trim());
  const copy = realpathSync.native(mkdtempSync(join(tmpdir(), 'nx-impact-audit-')));
  const remove = () => rmSync(copy, { recursive: true, force: true, maxRetries: 5 });
  const interrupt = (signal: NodeJS.Signals) => {
    remove();
    process.kill(process.pid, signal);
  };
  for (const signal of signals) process.once(signal, interrupt);
  try {
    await copyCheckout(top, copy);
    const root = join(copy, relative(top, workingTree.root));
    await commitAll(copy, root, workingTree);
    return await work({ root, withEdits: (edits, run) => withEdits(root, edits, run) });
  } finally {
    for (const signal of signals) process.off(signal, interrupt);
    remove();
  }
}

/** Ignored files are copied too, since tests need them. A hard link would let a test write into the checkout. */
async function copyCheckout(top: string, copy: string): Promise<void> {
  const folders = ['.'];
  const copyEntry = async (path: string, entry: Dirent) => {
    if (leftBehind.test(path) || join(top, path) === copy) return;
    if (entry.isDirectory()) folders.push(path);
    else if (entry.isFile()) await copyFile(join(top, path), join(copy, path), constants.COPYFILE_FICLONE);
    else if (entry.isSymbolicLink()) copyLink(top, copy, path);
  };
  try {
    // A folder at a time, so that an interruption is heard at once and leaves little in flight.
    for (const folder of folders) {
      mkdirSync(join(copy, folder), { recursive: true });
      const entries = readdirSync(join(top, folder), { withFileTypes: true });
      await Promise.all(entries.map((entry) => copyEntry(join(folder, entry.name), entry)));
    }
  } catch (error) {
    const { message } = error as Error;
    throw new UserError(
      `Could not copy the checkout (${message}): fix that, or point TMPDIR at a folder with room.`,
    );
  }
}

/** A link into the checkout leads into the copy, and any other leads where it did. */
function copyLink(top: string, copy: string, path: string): void {
  const written = readlinkSync(join(top, path));
  const target = resolve(top, dirname(path), written);
  const isInside = (target + sep).startsWith(top + sep);
  const moved = isAbsolute(written) ? join(copy, relative(top, target)) : written;
  // Windows makes a junction without special rights.
  const type = statSync(target, { throwIfNoEntry: false })?.isDirectory() ? 'junction' : 'file';
  symlinkSync(isInside ? moved : target, join(copy, path), type);
}

async function commitAll(copy: string, root: string, { files }: Snapshot): Promise<void> {
  await git(copy, ['init', '--quiet', '--template=']);
  const settings = {
    'user.name': 'nx-impact',
    'user.email': 'nx-impact@example.com',
    'core.hooksPath': '.git/none',
  };
  for (const setting of Object.entries(settings)) await git(copy, ['config', ...setting]);
  // By name, because a tracked file may match an ignore rule.
  const tracked = [...files].filter(([, { mode }]) => mode !== 'submodule').map(([path]) => `${path}\0`);
  await git(root, ['update-index', '--add', '--remove', '-z', '--stdin'], tracked.join(''));
  await git(copy, ['add', '--all']);
  await git(copy, ['commit', '--quiet', '--no-gpg-sign', '--message', 'The working tree']);
}

async function withEdits<Result>(
  root: string,
  edits: ReadonlyMap<string, string | null>,
  work: () => Promise<Result>,
): Promise<Result> {
  const originals = Array.from(
    edits.keys(),
    (path) => [join(root, path), readFileSync(join(root, path))] as const,
  );
  for (const [path, text] of edits) {
    if (text === null) rmSync(join(root, path));
    else writeFileSync(join(root, path), text);
  }
  try {
    return await work();
  } finally {
    for (const [file, bytes] of originals) writeFileSync(file, bytes);
  }
}

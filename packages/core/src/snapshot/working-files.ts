import { existsSync, lstatSync, readFileSync, readlinkSync, type Stats } from 'node:fs';
import { join, sep } from 'node:path';
import type { FileEntry } from '../model/snapshot';
import { listCommit } from './commit-files';
import { hashNameOf, isToolOutput, modeOf, objectId, toolFolders, type HashName } from './entries';
import { git, gitOutput, records } from './git';
import { currentCommit } from './revisions';

type Mode = FileEntry['mode'];

/** The files on disk under `root`, with the ids that `git add --all` would give them. Nothing is written. */
export async function listWorkingTree(root: string): Promise<Map<string, FileEntry>> {
  const [untracked, touched, index, below] = await Promise.all([
    listUntracked(root),
    // Unlike `git diff` and `git status`, this never refreshes the index.
    gitOutput(root, ['diff-files', '--raw', '-z', '--relative', '--no-renames', '--ignore-submodules=none']),
    git(root, ['ls-files', '--stage', '-v', '-z']),
    // Each process counts in a warm selection, and most workspaces are the top of their repository.
    existsSync(join(root, '.git')) ? '' : git(root, ['rev-parse', '--show-prefix']),
  ]);
  const prefix = below.replace(/\n$/, '');
  const firstBlob = /^. \d+ (\w+)/.exec(index)?.[1];
  const hash = firstBlob
    ? hashNameOf(firstBlob)
    : ((await git(root, ['rev-parse', '--show-object-format'])).trim() as HashName);
  const files = new Map<string, FileEntry>();
  /** Paths for which the index may be wrong, with their modes where git has told them. */
  const suspects = new Map<string, Mode | undefined>();

  // Each record is `<tag> <mode> <id> <stage>\t<path>`.
  for (const record of records(index)) {
    const tab = record.indexOf('\t');
    const path = record.slice(tab + 1);
    if (isToolOutput(path)) continue;
    const mode = modeOf(record.slice(2, 8));
    files.set(path, { blob: record.slice(9, tab - 2), mode });
    if (record[0] === 'H') continue;
    // Git does not look at conflicted, assume-unchanged and skip-worktree files, but tests do.
    const leftOut = /^s/i.test(record) && !statOf(join(root, path));
    if (!leftOut) suspects.set(path, mode === 'symlink' || mode === 'submodule' ? undefined : mode);
  }
  for (const [, octal, status, path] of touched.stdout.matchAll(/:\d+ (\d+) \w+ \w+ (\w)\0([^\0]+)\0/g)) {
    if (status === 'D') files.delete(path!);
    else if (status !== 'U' && files.has(path!)) suspects.set(path!, modeOf(octal!));
  }
  for (const path of untracked) suspects.set(path, undefined);
  // Git passes over a file that it cannot look at, as when its folder has become a loop of links.
  for (const path of touched.stderr ? files.keys() : []) {
    if (touched.stderr.includes(`${path}: `) && !statOf(join(root, path))) files.delete(path);
  }

  const regular: [path: string, mode: Mode][] = [];
  for (const [path, mode] of suspects) {
    const file = join(root, path);
    const stats = statOf(file);
    if (stats?.isFile()) {
      regular.push([path, mode ?? (stats.mode & 0o100 ? 'executable' : 'file')]);
    } else if (stats?.isSymbolicLink()) {
      files.set(path, { blob: objectId(hash, readlinkSync(file).replaceAll(sep, '/')), mode: 'symlink' });
    } else if (stats && existsSync(join(file, '.git'))) {
      files.set(path, { blob: await submoduleState(file, hash), mode: 'submodule' });
    } else if (!stats || files.get(path)?.mode !== 'submodule') {
      files.delete(path);
    }
  }

  const blobs = await hashFiles(
    root,
    regular.map(([path]) => prefix + path),
  );
  regular.forEach(([path, mode], i) => {
    const known = files.get(path)?.blob;
    // `git add` leaves line ends alone in a file that was committed with CRLF. `hash-object` does not know.
    const same = known && known !== blobs[i] && known === objectId(hash, readFileSync(join(root, path)));
    files.set(path, { blob: same ? known : blobs[i]!, mode });
  });
  return files;
}

export async function listUntracked(root: string): Promise<string[]> {
  const pathspecs = ['.', ...toolFolders.map((folder) => `:(exclude)${folder}`)];
  const output = await git(root, ['ls-files', '--others', '--exclude-standard', '-z', '--', ...pathspecs]);
  // A nested repository is listed as a folder.
  return records(output).map((path) => path.replace(/\/$/, ''));
}

function statOf(file: string): Stats | undefined {
  try {
    return lstatSync(file, { throwIfNoEntry: false });
  } catch {
    // A folder on the way is now a file, or a loop of links.
    return undefined;
  }
}

/** Git does the hashing, since only it knows the filters and line-end conversions that apply. */
async function hashFiles(root: string, pathsFromTop: readonly string[]) {
  if (pathsFromTop.length === 0) return [];
  const quoted = pathsFromTop.map((path) => `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"\n`);
  return (await git(root, ['hash-object', '--stdin-paths'], quoted.join(''))).split('\n');
}

/** The commit of a clean submodule. A dirty one gets an id that follows its content. */
async function submoduleState(folder: string, hash: HashName) {
  const [commit, files] = await Promise.all([currentCommit(folder), listWorkingTree(folder)]);
  const [committed, actual] = [await listCommit(folder, commit), files].map((entries) =>
    JSON.stringify([...entries].sort(([a], [b]) => (a < b ? -1 : 1))),
  );
  return committed === actual ? commit : objectId(hash, actual!);
}

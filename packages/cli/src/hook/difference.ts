import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Comparison, FileChange } from '@nx-impact/core/model';
import { diffPackages, isPatch } from '@nx-impact/core/packages';
import { lockReaders } from '@nx-impact/core/select';
import { askGit, changesBetween, findCommit, git, openSnapshot } from '@nx-impact/core/snapshot';
import { analyse } from '@nx-impact/plugin/analysis';

const TOOL_SETTINGS = /^(\.(vscode|idea|husky)\/|(\.|\.config\/)?lefthook\.ya?ml$)/;
/** Files that no runner or build loads of its own accord. */
const NOTES = [
  /\.(md|markdown|rst|log|diff|orig|rej|bak|swp|tmp)$/i,
  /(^|\/)(?!requirements|constraints|CMakeLists)[^/]*\.txt$/i,
  /(^|\/)(todo|notes?|scratch|\.DS_Store)$/i,
  TOOL_SETTINGS,
];
const PYTHON_LOCKFILES = ['uv.lock', 'poetry.lock', 'pdm.lock', 'Pipfile.lock'];

export const isNote = ({ path }: FileChange): boolean => NOTES.some((pattern) => pattern.test(path));

/** From a commit to the working tree, over the whole repository, since a test may read outside its workspace. */
export async function compareWithCheckout(root: string, commit: string): Promise<Comparison> {
  const top = (await git(root, ['rev-parse', '--show-toplevel'])).trim();
  const [base, head] = await Promise.all([openSnapshot(top, commit), openSnapshot(top)]);
  return { base, head, changes: changesBetween(base, head) };
}

/** Why tests in the checkout would not speak for the commit, if they would not. */
export async function reasonForScratch(
  root: string,
  { base: { commit, root: top }, changes }: Comparison,
  targets: readonly string[] | undefined,
): Promise<string | undefined> {
  if (commit !== (await findCommit(root, 'HEAD'))) return 'another commit is checked out';
  const [first] = changes;
  if (!first) return undefined;
  const other = changes.find((change) => !isNote(change));
  if (other) return `the working tree differs in ${other.path}`;

  if (await areStray(top, changes)) return undefined;

  // A test may read even a note, as a fixture.
  const { selection, decisions } = await analyse({ cwd: root, range: { base: commit, head: '' }, targets });
  // A record speaks for the working tree, and so says nothing of a commit that differs from it.
  const isObserved =
    decisions.some(({ decision }) => decision.runs || decision.by === 'record') ||
    selection.wholeTargets.length > 0;
  return isObserved
    ? `the working tree differs in ${first.path}, or another file that a test may read`
    : undefined;
}

/**
 * Whether these notes are all new, lie where no fixture does, and are named by no string in the checked-out commit.
 * A test that reads paths which are not known then cannot owe its pass to them.
 */
async function areStray(top: string, notes: readonly FileChange[]): Promise<boolean> {
  const isAside = ({ kind, path }: FileChange) =>
    kind === 'added' && (!path.includes('/') || TOOL_SETTINGS.test(path));
  if (!notes.every(isAside)) return false;
  const strings = notes.flatMap(({ path }) => ["'", '"', '`'].flatMap((quote) => ['-e', path + quote]));
  return (await askGit(top, ['grep', '--quiet', '--fixed-strings', ...strings, 'HEAD'])) === undefined;
}

/** A lockfile or a patch by which the checkout has other packages installed than the commit needs. */
export async function differingLockfile(comparison: Comparison): Promise<string | undefined> {
  // One that the commit lacks pins nothing for it.
  const pinning = comparison.changes.filter(({ kind }) => kind !== 'added');
  const forPython = pinning.find(({ path }) => isInstalledBy(path, PYTHON_LOCKFILES, '.venv'));
  const changes = pinning.filter(({ path }) => isInstalledBy(path, [...lockReaders.keys()], 'node_modules'));
  const differs = changes.length > 0 && (await diffPackages({ ...comparison, changes })).any;
  return (differs ? changes[0] : (forPython ?? (await differingPatch(comparison))))?.path;

  function isInstalledBy(path: string, lockfiles: readonly string[], folder: string): boolean {
    const installation = join(comparison.head.root, posix.dirname(path), folder);
    return lockfiles.includes(posix.basename(path)) && existsSync(installation);
  }
}

/** A patch that only the working tree has is applied to the installed packages too. */
async function differingPatch(comparison: Comparison): Promise<FileChange | undefined> {
  for (const change of comparison.changes.filter(({ path }) => isPatch(path))) {
    if ((await diffPackages({ ...comparison, changes: [change] })).any) return change;
  }
  return undefined;
}

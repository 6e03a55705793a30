import { UserError } from '../model/error';
import { objectId, type HashName } from './entries';
import { askGit, git } from './git';

const fetchMore = 'Run git fetch --unshallow, or set fetch-depth: 0 in CI.';

export async function commitOf(root: string, ref: string): Promise<string> {
  const commit = await findCommit(root, ref);
  if (commit) return commit;
  throw new UserError(
    (await isShallow(root))
      ? `Unknown ref ${ref}: this clone is shallow. Run git fetch --unshallow origin and fetch that ref, or set fetch-depth: 0 in CI.`
      : `Unknown ref ${ref}: check its spelling, or run git fetch and name it as the remote does, such as origin/main.`,
  );
}

/** What is checked out. Before the first commit that is the empty tree, so every file counts as added. */
export async function currentCommit(root: string): Promise<string> {
  return (await findCommit(root, 'HEAD')) ?? emptyTree(root);
}

/** The id of the tree with no files, which git knows in every repository. */
export async function emptyTree(root: string): Promise<string> {
  const hash = await git(root, ['rev-parse', '--show-object-format']);
  return objectId(hash.trim() as HashName, '', 'tree');
}

/** The commit that a change from `base` to `head` is measured against. No head means the working tree. */
export async function mergeBase(root: string, base: string, head: string | undefined): Promise<string> {
  const found = await askGit(root, ['merge-base', '--end-of-options', base, head ?? 'HEAD']);
  if (found) return found;
  if (head) await commitOf(root, head);
  else if (!(await findCommit(root, 'HEAD'))) return currentCommit(root);
  // For a first push, CI hands over the empty tree, which is no commit.
  if (base === (await emptyTree(root))) return base;
  const tip = await commitOf(root, base);
  if (await isShallow(root)) {
    throw new UserError(`No common ancestor with ${base}: this clone is shallow. ${fetchMore}`);
  }
  // Like Nx, compare unrelated histories directly.
  return tip;
}

export function findCommit(root: string, ref: string): Promise<string | undefined> {
  return askGit(root, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]);
}

async function isShallow(root: string) {
  return (await git(root, ['rev-parse', '--is-shallow-repository'])).trim() === 'true';
}

import { readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Snapshot } from '@nx-impact/core/model';
import { git } from '@nx-impact/core/snapshot';
import { copyPaths } from '../scratch/copy';
import { nxVariables, toolVariables, withVariables } from '../scratch/environment';
import { withScratchFolder } from '../scratch/folder';
import { copyRecords } from '../scratch/records';
import { detachPackages } from '../scratch/written-packages';

/** A disposable copy of the checkout, in a repository of its own whose one commit is the working tree. */
export interface Scratch {
  readonly root: string;
  /** Runs `work` with these files rewritten, or for null removed, and then puts them back. */
  withEdits<Result>(edits: ReadonlyMap<string, string | null>, work: () => Promise<Result>): Promise<Result>;
}

const LEFT_BEHIND = /(?:^|\/)(?:\.git|\.nx\/(?:cache|workspace-data|impact))$/;

/** `written` names the packages that a generator may write to. */
export async function withScratch<Result>(
  workingTree: Snapshot,
  written: ReadonlySet<string>,
  work: (scratch: Scratch) => Promise<Result>,
): Promise<Result> {
  const from = realpathSync.native((await git(workingTree.root, ['rev-parse', '--show-toplevel'])).trim());
  return withScratchFolder('audit', async (to) => {
    // Ignored files are copied too, since tests need them.
    await copyPaths({ from, to }, ['.'], (path) => LEFT_BEHIND.test(path));
    const root = join(to, relative(from, workingTree.root));
    await commitAll(to, root, workingTree);
    copyRecords(workingTree.root, root);
    // A link is copied as a link, and may lead to an install that lies elsewhere.
    await detachPackages(to, written);
    const variables = { ...nxVariables(root), ...(await toolVariables({ from, to })) };
    return withVariables(variables, () =>
      work({ root, withEdits: (edits, run) => withEdits(root, edits, run) }),
    );
  });
}

async function commitAll(copy: string, root: string, { files }: Snapshot): Promise<void> {
  await git(copy, ['init', '--quiet', '--template=']);
  const settings = {
    'user.name': 'nx-impact',
    'user.email': 'nx-impact@example.com',
    'core.hooksPath': '.git/none',
    // After a large commit git would repack in the background, and race with the removal of the copy.
    'maintenance.auto': 'false',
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

import { realpathSync } from 'node:fs';
import { UserError } from '../model/error';
import type { Snapshot } from '../model/snapshot';
import { listCommit } from './commit-files';
import { createSnapshot } from './contents';
import { askGit } from './git';
import { commitOf } from './revisions';
import { listWorkingTree } from './working-files';

/** The workspace at a revision, or with none its working tree. The checkout and the index are only read. */
export async function openSnapshot(root: string, revision?: string): Promise<Snapshot> {
  const real = realpathSync.native(root);
  return revision ? openRevision(real, revision) : openWorkingTree(real);
}

async function openRevision(real: string, revision: string): Promise<Snapshot> {
  const commit = await commitOf(real, revision);
  return createSnapshot(real, commit, await listCommit(real, commit), undefined);
}

async function openWorkingTree(real: string): Promise<Snapshot> {
  const listedAt = Date.now();
  const files = await listWorkingTree(real);
  if (files.size === 0 && (await askGit(real, ['check-ignore', '.']))) {
    throw new UserError(
      `The enclosing git repository ignores ${real}, so no change shows: run git init in it.`,
    );
  }
  return createSnapshot(real, undefined, files, { files, listedAt });
}

import { UserError } from '@nx-impact/core/model';
import { findCommit, git, records } from '@nx-impact/core/snapshot';

export interface PastCommit {
  readonly commit: string;
  /** The first one, so that a merge stands for all that it brought in. */
  readonly parent: string;
  readonly subject: string;
}

export interface History {
  /** The newest comes first. */
  readonly commits: readonly [PastCommit, ...PastCommit[]];
  readonly warnings: readonly string[];
}

/** The last commits of a branch that have a parent to be compared with. */
export async function historyOf(root: string, head: string, count: number): Promise<History> {
  const tip = await findCommit(root, head);
  if (!tip) throw new UserError(`There is no commit "${head}": name a branch or a commit with --head.`);
  const flags = ['--first-parent', '--min-parents=1', '--no-show-signature', '-z', '--format=%H %P%n%s'];
  const entries = records(await git(root, ['log', ...flags, `--max-count=${count}`, tip, '--']));
  const [newest, ...older] = entries.map((entry): PastCommit => {
    const [ids = '', subject = ''] = entry.split('\n');
    const [commit = '', parent = ''] = ids.split(' ');
    return { commit, parent, subject };
  });

  const isShallow = (await git(root, ['rev-parse', '--is-shallow-repository'])).trim() === 'true';
  const remedy = `run git fetch --deepen=${count - entries.length}`;
  if (!newest) {
    const cause = isShallow ? `this clone is shallow, so ${remedy}` : 'commit a change first';
    throw new UserError(`No commit has a parent to be compared with: ${cause}.`);
  }
  const isCut = isShallow && entries.length < count;
  const warnings = isCut
    ? [`This shallow clone ends after ${entries.length} of ${count} commits: ${remedy}.`]
    : [];
  return { commits: [newest, ...older], warnings };
}

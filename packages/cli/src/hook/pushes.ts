import { UserError } from '@nx-impact/core/model/error';
import { askGit, git } from '@nx-impact/core/snapshot/git';
import { findCommit } from '@nx-impact/core/snapshot/revisions';

export interface Commits {
  readonly base: string;
  readonly commit: string;
}

/** One ref of a push: the commits that it brings, or the reason why there is nothing to judge. */
export type Push = { readonly ref: string } & (Commits | { readonly unchecked: string });

const LINE = /^.+ (?<local>[0-9a-f]{40,64}) (?<ref>\S+) (?<remote>[0-9a-f]{40,64})$/;

/** `input` is what git gives a pre-push hook. */
export async function readPushes(root: string, input: string, defaultBase: string): Promise<Push[]> {
  const updates = input.split(/\r?\n/).filter(Boolean).map(parseLine);
  // An old tip that was never fetched is unknown here.
  const oldTips = (await Promise.all(updates.map(({ remote }) => findCommit(root, remote)))).flatMap(
    (tip) => tip ?? [],
  );

  const pushes: Push[] = [];
  const refOf = new Map<string, string>();
  for (const { local, ref } of updates) {
    const commit = await findCommit(root, local);
    if (!commit)
      pushes.push({ ref, unchecked: /^0+$/.test(local) ? 'it is being deleted' : 'it is not a commit' });
    else if (refOf.has(commit))
      pushes.push({ ref, unchecked: `it is the same commit as ${refOf.get(commit)}` });
    else {
      refOf.set(commit, ref);
      pushes.push({ ref, commit, ...(await baseOf(root, commit, oldTips, defaultBase)) });
    }
  }
  return pushes;
}

function parseLine(line: string) {
  const fields = LINE.exec(line)?.groups as Record<'local' | 'ref' | 'remote', string> | undefined;
  if (fields) return fields;
  throw new UserError(`Expected git's refs on standard input, not "${line}": let git push run this command.`);
}

/** The newest ancestor that is already published. The remote's old tip would not do after a rebase or a merge. */
async function baseOf(root: string, commit: string, oldTips: readonly string[], defaultBase: string) {
  const listed = await git(root, ['rev-list', '--boundary', commit, '--not', '--remotes', ...oldTips, '--']);
  if (listed === '') return { unchecked: 'its commits are already on a remote' };
  const published = listed.match(/(?<=^-)\w+/gm) ?? [];
  const trunk = await trunkOf(root, defaultBase);
  const fork = trunk && (await askGit(root, ['merge-base', trunk, commit]));
  if (published.length === 0) {
    return fork && fork !== commit
      ? { base: fork }
      : { unchecked: 'no earlier commit is on a remote to compare it with' };
  }
  // After a merge there are several. Against the trunk's, others' work on the trunk is not held against this push.
  const newest = (await git(root, ['merge-base', '--independent', ...published])).trim().split('\n');
  return { base: fork && newest.includes(fork) ? fork : newest[0]! };
}

async function trunkOf(root: string, defaultBase: string) {
  for (const name of [`${defaultBase}@{upstream}`, `origin/${defaultBase}`, defaultBase]) {
    const commit = await findCommit(root, name);
    if (commit) return commit;
  }
  return undefined;
}

import { UserError } from '@nx-impact/core/model';
import { askGit, findCommit, git } from '@nx-impact/core/snapshot';

export interface Commits {
  /** Undefined when neither the destination nor the remote's trunk has any ancestor, so that every test has to run. */
  readonly base: string | undefined;
  readonly commit: string;
}

/** One ref of a push: the commits that it brings, or the reason why there is nothing to judge. */
export type Push = { readonly ref: string } & (Commits | { readonly unchecked: string });

const LINE = /^.+ (?<local>[0-9a-f]{40,64}) (?<ref>\S+) (?<remote>[0-9a-f]{40,64})$/;

/** `input` is what git gives a pre-push hook. */
export async function readPushes(root: string, input: string, defaultBase: string): Promise<Push[]> {
  const updates = input.split(/\r?\n/).filter(Boolean).map(parseLine);
  const trunk = await publishedTrunk(root, defaultBase);
  const pushes: Push[] = [];
  for (const { local, ref, remote } of updates) {
    const commit = await findCommit(root, local);
    if (!commit) {
      pushes.push({ ref, unchecked: /^0+$/.test(local) ? 'it is being deleted' : 'it is not a commit' });
      continue;
    }
    // An old tip that was never fetched is unknown here.
    const base = await baseOf(root, commit, await findCommit(root, remote), trunk);
    const twin = pushes.find((push) => 'commit' in push && push.commit === commit && push.base === base);
    if (base === commit)
      pushes.push({ ref, unchecked: 'the destination or the trunk already has its commits' });
    else if (twin) pushes.push({ ref, unchecked: `it is the same change as ${twin.ref}` });
    else pushes.push({ ref, commit, base });
  }
  return pushes;
}

function parseLine(line: string) {
  const fields = LINE.exec(line)?.groups as Record<'local' | 'ref' | 'remote', string> | undefined;
  if (fields) return fields;
  throw new UserError(`Expected git's refs on standard input, not "${line}": let git push run this command.`);
}

/** The newest ancestor that the destination or the trunk has. Being on some other remote branch proves nothing. */
async function baseOf(root: string, commit: string, oldTip: string | undefined, trunk: string | undefined) {
  const sharedWith = (other: string | undefined) => other && askGit(root, ['merge-base', other, commit]);
  const [withDestination, withTrunk] = await Promise.all([sharedWith(oldTip), sharedWith(trunk)]);
  if (!withDestination || !withTrunk) return withDestination ?? withTrunk;
  // After a merge neither is newer. Against the trunk's, others' work on the trunk is not held against this push.
  const older = await askGit(root, ['merge-base', withDestination, withTrunk]);
  return older === withTrunk ? withDestination : withTrunk;
}

/** The trunk as a remote has it. The local branch may hold commits that were never checked. */
async function publishedTrunk(root: string, defaultBase: string): Promise<string | undefined> {
  const remotes = (await git(root, ['remote'])).split('\n').filter(Boolean);
  const onRemotes = ['origin', ...remotes].map((remote) => `refs/remotes/${remote}/${defaultBase}`);
  for (const name of [`${defaultBase}@{upstream}`, defaultBase, ...onRemotes]) {
    const fullName = await askGit(root, [
      'rev-parse',
      '--verify',
      '--symbolic-full-name',
      '--end-of-options',
      name,
    ]);
    if (fullName?.startsWith('refs/remotes/')) return findCommit(root, fullName);
  }
  return undefined;
}

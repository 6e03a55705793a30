import { createRepository } from '@nx-impact/testing/repository';
import { readPushes } from './pushes';

const NONE = '0'.repeat(40);

/** `main` is published, and `topic` has one published commit and is checked out. */
function published() {
  const repository = createRepository({ 'a.txt': 'a' });
  const { git, commit, root } = repository;
  const publish = (branch: string) => git('update-ref', `refs/remotes/origin/${branch}`, branch);
  const fork = git('rev-parse', 'HEAD');
  const trunk = commit({ 'b.txt': 'b' });
  git('checkout', '-b', 'topic', fork);
  const tip = commit({ 'c.txt': 'c' });
  ['main', 'topic'].forEach(publish);
  const push = (...updates: [local: string, ref: string, remote: string][]) =>
    readPushes(root, updates.map((update) => `HEAD@{1 day ago} ${update.join(' ')}\n`).join(''), 'main');
  return { ...repository, fork, trunk, tip, push };
}

test("a fast-forward starts from the destination's tip, and any other branch from the trunk", async () => {
  const { commit, fork, tip, push } = published();
  const head = commit({ 'd.txt': 'd' });
  expect(await push([head, 'refs/heads/topic', tip])).toEqual([
    { ref: 'refs/heads/topic', commit: head, base: tip },
  ]);
  for (const remote of [NONE, 'f'.repeat(40)]) {
    expect(await push([head, 'refs/heads/x', remote])).toMatchObject([{ base: fork }]);
  }
});

test('commits that only another remote branch has are judged on their way to the trunk', async () => {
  const { fork, tip, push } = published();
  expect(await push([tip, 'refs/heads/main', fork])).toMatchObject([{ commit: tip, base: fork }]);
});

test.each(['rebase', 'merge'])(
  "after a %s, others' work on the trunk is not part of the push",
  async (verb) => {
    const { git, trunk, tip, push } = published();
    git(verb, 'main');
    expect(await push([git('rev-parse', 'HEAD'), 'refs/heads/topic', tip])).toMatchObject([{ base: trunk }]);
  },
);

test('each of several refs is judged once, and only if it brings new commits', async () => {
  const { git, commit, fork, tip, trunk, push } = published();
  const head = commit({ 'd.txt': 'd' });
  git('tag', '--annotate', '--message=v1', 'v1');
  expect(
    await push(
      [head, 'refs/heads/topic', tip],
      [git('rev-parse', 'v1'), 'refs/tags/v1', NONE],
      [head, 'refs/heads/new', NONE],
      [trunk, 'refs/tags/old', NONE],
      [git('rev-parse', 'HEAD:a.txt'), 'refs/tags/blob', NONE],
      [NONE, 'refs/heads/gone', tip],
    ),
  ).toMatchObject([
    { commit: head, base: tip },
    { commit: head, base: fork },
    { unchecked: 'it is the same change as refs/tags/v1' },
    { unchecked: 'the destination or the trunk already has its commits' },
    { unchecked: 'it is not a commit' },
    { unchecked: 'it is being deleted' },
  ]);
});

test('the trunk counts on whichever remote has it, and never as a local branch', async () => {
  const { git, fork, tip, trunk, push } = published();
  git('update-ref', '-d', 'refs/remotes/origin/main');
  expect(await push([tip, 'refs/heads/x', NONE], [trunk, 'refs/heads/main', NONE])).toMatchObject([
    { commit: tip, base: undefined },
    { commit: trunk, base: undefined },
  ]);
  git('remote', 'add', 'work', '../elsewhere');
  git('update-ref', 'refs/remotes/work/main', trunk);
  expect(await push([tip, 'refs/heads/x', NONE])).toMatchObject([{ base: fork }]);
});

test('input that is not from git is refused', () =>
  expect(readPushes('.', 'main', 'main')).rejects.toThrow("Expected git's refs"));

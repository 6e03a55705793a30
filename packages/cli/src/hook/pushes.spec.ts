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

test('a new branch and a fast-forward start from what is already published', async () => {
  const { commit, tip, push } = published();
  commit({ 'd.txt': 'd' });
  const head = commit({ 'e.txt': 'e' });
  for (const remote of [NONE, tip, 'f'.repeat(40)]) {
    expect(await push([head, 'refs/heads/x', remote])).toEqual([
      { ref: 'refs/heads/x', commit: head, base: tip },
    ]);
  }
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
  const { git, commit, tip, trunk, push } = published();
  const head = commit({ 'd.txt': 'd' });
  git('tag', '--annotate', '--message=v1', 'v1');
  expect(
    await push(
      [git('rev-parse', 'v1'), 'refs/tags/v1', NONE],
      [head, 'refs/heads/topic', tip],
      [trunk, 'refs/tags/old', NONE],
      [git('rev-parse', 'HEAD:a.txt'), 'refs/tags/blob', NONE],
      [NONE, 'refs/heads/gone', tip],
    ),
  ).toMatchObject([
    { commit: head, base: tip },
    { unchecked: 'it is the same commit as refs/tags/v1' },
    { unchecked: 'its commits are already on a remote' },
    { unchecked: 'it is not a commit' },
    { unchecked: 'it is being deleted' },
  ]);
});

test('with nothing published, a branch starts from the default base, which itself has no base', async () => {
  const { git, fork, tip, trunk, push } = published();
  for (const branch of ['main', 'topic']) git('update-ref', '-d', `refs/remotes/origin/${branch}`);
  expect(await push([tip, 'refs/heads/topic', NONE], [trunk, 'refs/heads/main', NONE])).toMatchObject([
    { base: fork },
    { unchecked: expect.stringContaining('no earlier commit') },
  ]);
});

test('input that is not from git is refused', () =>
  expect(readPushes('.', 'main', 'main')).rejects.toThrow("Expected git's refs"));

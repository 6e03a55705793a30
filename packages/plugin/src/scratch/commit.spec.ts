import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createRepository, type Files } from '@nx-impact/testing/repository';
import { withCommitCheckedOut } from './commit';

const json = JSON.stringify;

/** The commit's package `own` says `pushed`, and the working tree's says `edited`. */
function setUp(ignored: Files, links: Record<string, string>) {
  const repository = createRepository(
    {
      '.gitignore': 'node_modules\ndist\n.env\ngenerated\ncoverage\n',
      'libs/own/package.json': json({ name: '@ws/own' }),
      'libs/own/index.js': `module.exports = 'pushed';`,
      'libs/other/index.js': '',
    },
    { borrowModules: false },
  );
  const { root, git, write } = repository;
  write({ ...ignored, 'libs/own/index.js': ['pushed', 'edited'] });
  for (const [path, target] of Object.entries(links)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    symlinkSync(target.replace('<root>', root), join(root, path));
  }
  const inScratch = <Result>(look: (scratch: string) => Result) => {
    const request = { root, commit: git('rev-parse', 'HEAD'), differing: ['libs/own/index.js'] };
    return withCommitCheckedOut(request, async (scratch) => look(scratch));
  };
  return { ...repository, inScratch };
}

const output = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, encoding: 'utf8', env: process.env }).trim();
const required = (cwd: string, name: string) => output(cwd, process.execPath, '-p', `require('${name}')`);
const passingOn = (folder: string, name: string): Files => ({
  [`${folder}/package.json`]: json({ peerDependencies: { [name]: '*' } }),
  [`${folder}/index.js`]: `module.exports = require('${name}');`,
});

test("a linked workspace package is the commit's, also for an installed package that uses it", async () => {
  const { root, inScratch } = setUp(
    {
      ...passingOn('node_modules/inner', '@ws/own'),
      ...passingOn('node_modules/outer', 'inner'),
      'node_modules/plain/index.js': `module.exports = 'installed';`,
    },
    { 'node_modules/@ws/own': '../../libs/own', 'libs/other/node_modules/absolute': '<root>/libs/own' },
  );
  expect(required(root, 'outer')).toBe('edited');
  await inScratch((scratch) => {
    const found = ['@ws/own', 'outer', 'absolute', 'plain'].map((name) =>
      required(join(scratch, 'libs/other'), name),
    );
    expect(found).toEqual(['pushed', 'pushed', 'pushed', 'installed']);
    expect(lstatSync(join(scratch, 'node_modules/plain')).isSymbolicLink()).toBe(true);
  });
  expect(required(root, 'plain')).toBe('installed');
});

test("so it is in pnpm's store, linked or injected", async () => {
  const injected = '.pnpm/@ws+own@file+libs+own/node_modules/@ws/own';
  const { inScratch } = setUp(
    {
      ...passingOn('node_modules/.pnpm/user@1.0.0/node_modules/user', '@ws/own'),
      [`node_modules/${injected}/index.js`]: `module.exports = 'edited';`,
    },
    {
      'node_modules/.pnpm/user@1.0.0/node_modules/@ws/own': '../../../../../libs/own',
      'node_modules/user': '.pnpm/user@1.0.0/node_modules/user',
      'node_modules/@ws/own': `../${injected}`,
    },
  );
  const found = await inScratch((scratch) => ['user', '@ws/own'].map((name) => required(scratch, name)));
  expect(found).toEqual(['pushed', 'pushed']);
});

test('ignored files are lent, except what was built from code that differs', async () => {
  const lent = ['.env', 'libs/own/generated/client.js', 'libs/other/dist/index.js'];
  const left = ['libs/own/dist/index.js', 'dist/libs/own/index.js', 'coverage/index.html', 'untracked.js'];
  const { inScratch } = setUp(Object.fromEntries([...lent, ...left].map((path) => [path, ''])), {});
  const present = await inScratch((scratch) =>
    [...lent, ...left].filter((path) => existsSync(join(scratch, path))),
  );
  expect(present).toEqual(lent);
});

test('it has the history and the submodules, and leaves nothing behind even after a failure', async () => {
  const { root, git, inScratch } = setUp({}, {});
  const inner = createRepository({ 'data.txt': 'committed' }, { borrowModules: false });
  git('-c', 'protocol.file.allow=always', 'submodule', 'add', inner.root, 'vendor');
  git('commit', '--message=Add a submodule');
  execFileSync('sh', ['-c', 'echo edited > vendor/data.txt'], { cwd: root });
  const before = git('status', '--porcelain');
  let folder = '';
  const failing = inScratch((scratch) => {
    folder = scratch;
    const commits = output(scratch, 'git', 'rev-list', '--count', 'HEAD');
    throw new Error(`${commits} ${readFileSync(join(scratch, 'vendor/data.txt'), 'utf8')}`);
  });
  await expect(failing).rejects.toThrow('2 committed');
  expect(existsSync(folder)).toBe(false);
  for (const path of ['.', 'vendor']) expect(git('-C', path, 'worktree', 'list').split('\n')).toHaveLength(1);
  expect(git('status', '--porcelain')).toBe(before);
  expect(readFileSync(join(root, 'vendor/data.txt'), 'utf8')).toBe('edited\n');
});

test("Python finds the commit's packages before an editable installation", async () => {
  const { commit, inScratch } = setUp({}, {});
  commit({ 'py/pyproject.toml': '', 'py/src/shop.py': '' });
  const before = process.env['PYTHONPATH'];
  await inScratch((scratch) => expect(process.env['PYTHONPATH']).toContain(join(scratch, 'py/src')));
  expect(process.env['PYTHONPATH']).toBe(before);
});

import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, readFileSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { cleanEnv, createRepository, scratchFolder, type Files } from '@nx-impact/testing/repository';
import { UserError } from '../model/error';
import type { ChangeRange } from '../model/snapshot';
import { compareRevisions } from './compare';
import { openSnapshot } from './open';

const repository = (files: Files) => createRepository(files, { borrowModules: false });
const gitIn = (cwd: string, ...args: string[]) =>
  execFileSync('git', args, { cwd, env: cleanEnv(), stdio: 'pipe' });

async function changes(root: string, range: ChangeRange = {}) {
  const comparison = await compareRevisions(root, range, 'main');
  return comparison.changes.map(({ kind, path }) => `${kind} ${path}`);
}

function clone(origin: string, ...flags: string[]) {
  const root = scratchFolder();
  gitIn(root, 'clone', ...flags, pathToFileURL(origin).href, '.');
  return root;
}

beforeEach(() => jest.replaceProperty(process, 'env', cleanEnv()));

describe('the range', () => {
  const repo = repository({ a: 'a', b: 'b', c: 'c' });
  repo.git('branch', 'topic');
  repo.commit({ 'only-on-main': '' });
  repo.git('checkout', 'topic');
  repo.commit({ a: 'committed' });
  repo.write({ b: 'edited', staged: '', untracked: '', dist: 'ignored' });
  repo.git('add', 'staged');

  test.each<[ChangeRange, Record<string, string>, string[]]>([
    [{}, {}, ['modified a', 'modified b', 'added staged', 'added untracked']],
    [{ head: 'HEAD' }, {}, ['modified a']],
    [{}, { NX_HEAD: 'HEAD' }, ['modified a']],
    [{}, { NX_BASE: 'HEAD' }, ['modified b', 'added staged', 'added untracked']],
    [{ base: 'topic', head: 'main' }, { NX_BASE: 'main', NX_HEAD: 'topic' }, ['added only-on-main']],
    [{ base: 'HEAD', head: '' }, { NX_HEAD: 'HEAD' }, ['modified b', 'added staged', 'added untracked']],
    [{ untracked: true, base: 'nowhere' }, {}, ['added untracked']],
    [{ uncommitted: true, untracked: true }, {}, ['modified b', 'added staged']],
    [{ files: ['./c', 'a', join(repo.root, 'c')], uncommitted: true }, {}, ['declared a', 'declared c']],
  ])('%j with %j means what it does in Nx', async (range, env, expected) => {
    Object.assign(process.env, env);
    expect(await changes(repo.root, range)).toEqual(expected);
  });

  test('each side reads its own content', async () => {
    const { base, head } = await compareRevisions(repo.root, {}, 'main');
    const paths = ['a', 'b', 'c', 'dist'];
    expect(Object.fromEntries(base.readAll(paths))).toEqual({ a: 'a', b: 'b', c: 'c' });
    expect(Object.fromEntries(head.readAll(paths))).toEqual({ a: 'committed', b: 'edited', c: 'c' });
  });

  test.each(['nowhere', '--output=stolen', '--all', 'a b', '"*"'])(
    'the unknown ref %s is named',
    async (ref) => {
      for (const range of [{ base: ref }, { head: ref }]) {
        await expect(changes(repo.root, range)).rejects.toThrow(`Unknown ref ${ref}:`);
      }
    },
  );
});

describe('the working tree', () => {
  test('a rename, a mode, a link and a file that became a folder are changes', async () => {
    const { root, git, write } = repository({
      old: 'x',
      script: 's',
      link: 'l',
      thing: 't',
      'dir/file': 'f',
    });
    git('mv', 'old', 'new');
    chmodSync(join(root, 'script'), 0o755);
    write({ link: null, thing: null });
    write({ 'thing/inner': '' });
    rmSync(join(root, 'dir'), { recursive: true });
    symlinkSync('dir', join(root, 'dir'));
    symlinkSync('script', join(root, 'link'));
    expect(await changes(root)).toEqual([
      'added dir',
      'removed dir/file',
      'modified link',
      'added new',
      'removed old',
      'modified script',
      'removed thing',
      'added thing/inner',
    ]);
    expect((await openSnapshot(root)).read('link')).toBe('script');
  });

  test('its ids are those that git then commits, for any name and under any conversion', async () => {
    const { root, git, write, commit } = repository({ 'sub dir/kept': 'one\r\ntwo\r\n' });
    git('config', 'core.autocrlf', 'true');
    git('config', 'filter.upper.clean', 'tr a-z A-Z');
    const names = [
      '-dash',
      ' a b ',
      '"quoted"',
      '[a]*?',
      'żółć 日本',
      'back\\slash',
      'line\nbreak',
      'tab\t',
      'x.up',
    ];
    write(Object.fromEntries(names.map((name) => [`sub dir/${name}`, `${name}\r\n`])));
    write({ '.gitattributes': '"sub dir/*.up" filter=upper' });
    symlinkSync('../elsewhere', join(root, 'sub dir/link'));
    utimesSync(join(root, 'sub dir/kept'), 1, 1);
    const workspace = join(root, 'sub dir');
    const before = await openSnapshot(workspace);
    expect(before.files.size).toBe(names.length + 2);
    expect(before.files).toEqual((await openSnapshot(workspace, commit())).files);
  });

  test('a touched file is no change, and the index stays as it was', async () => {
    const { root } = repository({ a: 'a' });
    utimesSync(join(root, 'a'), 1, 1);
    const index = readFileSync(join(root, '.git/index'));
    expect(await changes(root)).toEqual([]);
    expect(readFileSync(join(root, '.git/index'))).toEqual(index);
  });

  test('text has no byte-order mark', async () => {
    const { root } = repository({ a: '\uFEFFé' });
    expect((await openSnapshot(root)).read('a')).toBe('é');
    expect((await openSnapshot(root, 'HEAD')).read('a')).toBe('é');
  });

  test('caches are left out, even when committed', async () => {
    const { root, write } = repository({ '.gitignore': '', '.nx/cache/a': '' });
    write({ '.nx/cache/a': 'b', '.nx/impact/a': '', '.nx/workspace-data/a': '', '.nx/nxw.js': '' });
    expect(await changes(root)).toEqual(['added .nx/nxw.js']);
  });

  test('edits that git was told to overlook are changes', async () => {
    const { root, git, write } = repository({ a: 'a', b: 'b', c: 'c', d: 'd' });
    git('update-index', '--assume-unchanged', 'a', 'c', 'd');
    git('update-index', '--skip-worktree', 'b');
    write({ a: 'edited', b: 'edited', c: null });
    expect(await changes(root)).toEqual(['modified a', 'modified b', 'removed c']);
  });

  test('what a sparse checkout leaves out is unchanged and readable', async () => {
    const { root, git } = repository({ 'in/a': 'a', 'out/b': 'b' });
    git('sparse-checkout', 'set', '--sparse-index', 'in');
    expect(await changes(root)).toEqual([]);
    expect((await openSnapshot(root)).read('out/b')).toBe('b');
  });

  test('a conflicted file has the content on disk', async () => {
    const { root, git, commit } = repository({ a: 'a', b: 'b' });
    git('branch', 'topic');
    commit({ a: 'theirs', b: 'theirs' });
    git('checkout', 'topic');
    commit({ a: 'ours', b: null });
    expect(() => git('merge', 'main')).toThrow();
    const { files } = await openSnapshot(root);
    expect([files.get('a')?.blob, files.get('b')?.blob]).toEqual(git('hash-object', 'a', 'b').split('\n'));
  });

  test('a submodule changes when it is dirty or moves', async () => {
    const { root, git, commit, write } = repository({});
    git('-c', 'protocol.file.allow=always', 'submodule', 'add', repository({ a: 'a' }).root, 'vendor');
    commit();
    git('config', 'submodule.vendor.ignore', 'all');
    expect(await changes(root)).toEqual([]);
    expect(await changes(clone(root))).toEqual([]);
    write({ 'vendor/a': 'dirty' });
    expect(await changes(root)).toEqual(['modified vendor']);
    git('-C', 'vendor', '-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-am', 'move');
    expect((await openSnapshot(root)).files.get('vendor')).toEqual({
      blob: git('-C', 'vendor', 'rev-parse', 'HEAD'),
      mode: 'submodule',
    });
  });
});

describe('the repository', () => {
  test('a workspace in a subfolder of a linked worktree sees only itself, inside a hook too', async () => {
    const { git } = repository({ 'ws/a': 'a', outside: 'o' });
    const linked = scratchFolder();
    git('worktree', 'add', '-b', 'topic', linked);
    for (const path of ['ws/a', 'ws/new', 'outside']) writeFileSync(join(linked, path), 'edited');
    process.env.GIT_DIR = git('-C', linked, 'rev-parse', '--absolute-git-dir');
    process.env.GIT_INDEX_FILE = '.git/next-index.lock';
    process.env.GIT_LITERAL_PATHSPECS = '1';
    expect(await changes(join(linked, 'ws'))).toEqual(['modified a', 'added new']);
  });

  test.each(['sha1', 'sha256'])('before the first commit every file is added (%s)', async (format) => {
    const root = scratchFolder();
    gitIn(root, 'init', `--object-format=${format}`);
    writeFileSync(join(root, 'a'), 'a');
    expect(await changes(root)).toEqual(['added a']);
  });

  test('unrelated histories are compared directly', async () => {
    const { root, git, commit } = repository({ a: 'a' });
    git('checkout', '--orphan', 'other');
    commit({ a: 'other' });
    expect(await changes(root)).toEqual(['modified a']);
  });

  test('a shallow clone with no merge base says how to fetch more', async () => {
    const { root, git, commit } = repository({ a: 'a' });
    git('checkout', '-b', 'topic');
    commit({ a: 'topic' });
    const shallow = clone(root, '--depth=1', '--no-single-branch');
    await expect(changes(shallow, { base: 'origin/main' })).rejects.toThrow(
      /No common ancestor.*--unshallow/,
    );
    await expect(changes(shallow, { base: 'HEAD~1' })).rejects.toThrow(/Unknown ref.*--unshallow/);
  });

  test('a partial clone needs its remote only for the old content of changed files', async () => {
    const { root, git, commit } = repository({ a: 'old a', b: 'old b', same: 'same' });
    git('config', 'uploadpack.allowFilter', 'true');
    commit({ a: 'a', b: 'b' });
    const partial = clone(root, '--filter=blob:none');
    const { base } = await compareRevisions(partial, { base: 'HEAD~1' }, 'main');
    expect(base.read('a')).toBe('old a');
    rmSync(root, { recursive: true });
    expect(base.read('same')).toBe('same');
    expect(() => base.read('b')).toThrow(UserError);
  });

  test('a folder that git does not cover is refused with the remedy', async () => {
    await expect(changes(scratchFolder())).rejects.toThrow(/not in a git repository.*git init/);
    await expect(openSnapshot(scratchFolder(), 'main')).rejects.toThrow(/not in a git repository/);
    const ignored = join(repository({}).root, 'dist');
    mkdirSync(ignored);
    await expect(changes(ignored)).rejects.toThrow(/ignores.*git init/);
  });
});

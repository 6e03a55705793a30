import { createRepository, type Files } from '@nx-impact/testing/repository';
import type { ChangeRange } from '../model/snapshot';
import { compareRevisions } from '../snapshot/compare';
import { diffPackages } from './diff';

async function diffOf(files: Files, change: Files, range: ChangeRange = { base: 'main', head: '' }) {
  const { root, write } = createRepository(files, { borrowModules: false });
  write(change);
  const diff = await diffPackages(await compareRevisions(root, range, 'main'));
  const changed = (importer = 'x.ts') =>
    ['outer', 'inner', 'other'].filter((name) => diff.changeOf(importer, name));
  return { ...diff, explained: [...diff.explained].sort(), changed };
}

const npmLock = (inner: string, innerPath = 'node_modules/inner') =>
  JSON.stringify({
    lockfileVersion: 3,
    packages: {
      'node_modules/outer': { version: '1.0.0', dependencies: { inner: '*' } },
      'node_modules/other': { version: '1.0.0' },
      [innerPath]: { version: inner },
    },
  });

const pnpmLock = (inner: string) => `lockfileVersion: '9.0'
importers:
  .: {dependencies: {outer: {version: 1.0.0}, other: {version: 1.0.0}}}
snapshots:
  inner@${inner}: {}
  other@1.0.0: {}
  outer@1.0.0: {dependencies: {inner: ${inner}}}
`;

const yarnLock = (descriptor: string, version: string) => `__metadata: {version: 8}
"${descriptor}": {version: ${version}, resolution: "${descriptor}"}
"outer@npm:1.0.0": {version: 1.0.0, resolution: "outer@npm:1.0.0", dependencies: {inner: "npm:^1"}}
"ws@workspace:.": {version: 0.0.0, resolution: "ws@workspace:.", dependencies: {outer: "npm:1.0.0"}}
`;

test('a change to source is no change to packages', async () => {
  const diff = await diffOf({ 'package-lock.json': 'never read' }, { 'a.ts': '', 'package.json': '{}' });
  expect(diff).toMatchObject({ any: false, explained: [], unreadable: undefined });
});

test('a package that is no longer hoisted is the same for its user, and gone for others', async () => {
  const moved = npmLock('1.0.0', 'node_modules/outer/node_modules/inner');
  const diff = await diffOf({ 'package-lock.json': npmLock('1.0.0') }, { 'package-lock.json': moved });
  expect(diff.changed()).toEqual(['inner']);
});

test('another package manager changes every package', async () => {
  const change = { 'package-lock.json': null, 'pnpm-lock.yaml': pnpmLock('1.0.0') };
  const diff = await diffOf({ 'package-lock.json': npmLock('1.0.0') }, change);
  expect(diff.changed()).toEqual(['outer', 'inner', 'other']);
});

test.each<[string, Files, ChangeRange | undefined, RegExp]>([
  ['bun.lockb', { 'bun.lockb': '\0' }, undefined, /binary/],
  ['package-lock.json', { 'package-lock.json': '{"lockfileVersion":99}' }, undefined, /version 99/],
  ['package-lock.json', {}, { files: ['package-lock.json'] }, /declared/],
])('%s that cannot be compared says why', async (file, change, range, reason) => {
  const diff = await diffOf({ 'package-lock.json': npmLock('1.0.0') }, change, range);
  expect(diff.unreadable).toEqual({ file, reason: expect.stringMatching(reason) });
});

test('a nested lockfile speaks for its own folder, and is explained only where it is installed', async () => {
  const diff = await diffOf(
    { 'app/package-lock.json': npmLock('1.0.0'), 'app/node_modules/x': '', 'fixture/package-lock.json': '' },
    { 'app/package-lock.json': npmLock('1.1.0'), 'fixture/package-lock.json': 'broken' },
  );
  expect(diff).toMatchObject({ explained: ['app/package-lock.json'], unreadable: undefined });
  expect(diff.changed('app/src/x.ts')).toEqual(['outer', 'inner']);
  expect(diff.changed('fixture/x.ts')).toEqual(['outer', 'inner', 'other']);
  expect(diff.changed('apple/x.ts')).toEqual([]);
});

test("Yarn's resolutions reach the packages that asked for another range", async () => {
  const diff = await diffOf(
    {
      'yarn.lock': yarnLock('inner@npm:2.0.0', '2.0.0'),
      'package.json': '{"resolutions":{"inner":"2.0.0"}}',
    },
    { 'yarn.lock': yarnLock('inner@npm:3.0.0', '3.0.0'), 'package.json': ['2.0.0', '3.0.0'] },
  );
  expect(diff.changed()).toEqual(['outer', 'inner']);
});

test('under Yarn 1 a project can change versions while the lockfile stays', async () => {
  const lock = '# yarn lockfile v1\n\nother@^1:\n  version "1.0.0"\n\nother@^2:\n  version "2.0.0"\n';
  const diff = await diffOf(
    { 'yarn.lock': lock, 'a/package.json': '{"dependencies":{"other":"^1"}}' },
    { 'a/package.json': ['^1', '^2'] },
  );
  expect([diff.changed('a/x.ts'), diff.changed('b/x.ts')]).toEqual([['other'], []]);
});

describe('a patch', () => {
  const header = 'diff --git a/node_modules/inner/index.js b/node_modules/inner/index.js\n';
  test.each<[string, string, Files]>([
    ['patch-package', 'patches/inner+1.0.0.patch', { 'package-lock.json': npmLock('1.0.0') }],
    [
      'pnpm',
      'fixes/a.patch',
      {
        'pnpm-lock.yaml': pnpmLock('1.0.0'),
        'pnpm-workspace.yaml': 'patchedDependencies: {inner@1: ./fixes/a.patch}',
      },
    ],
    [
      'package.json',
      'fixes/a.patch',
      {
        'pnpm-lock.yaml': pnpmLock('1.0.0'),
        'package.json': '{"pnpm":{"patchedDependencies":{"inner":"fixes/a.patch"}}}',
      },
    ],
    [
      'Yarn',
      '.yarn/patches/a.patch',
      { 'yarn.lock': yarnLock('inner@patch:inner@1#~/.yarn/patches/a.patch', '1.0.0') },
    ],
  ])('that %s applies changes its package and the users of that', async (_, patch, files) => {
    const diff = await diffOf(
      { ...files, [patch]: `${header}+old` },
      { [patch]: ['old', 'new'], 'data.patch': header },
    );
    expect(diff.changed()).toEqual(['outer', 'inner']);
    expect(diff.explained).toEqual([patch]);
    expect(diff.changeOf('x.ts', 'outer')).toEqual({
      file: patch,
      note: 'the patch of inner changed, used by outer',
    });
  });

  test('shows in the key of a pnpm lockfile', async () => {
    const diff = await diffOf(
      { 'pnpm-lock.yaml': pnpmLock('1.0.0(patch_hash=a)') },
      { 'pnpm-lock.yaml': pnpmLock('1.0.0(patch_hash=b)') },
    );
    expect(diff.changed()).toEqual(['outer', 'inner']);
  });
});

describe('pnpm-workspace.yaml', () => {
  const file = 'pnpm-workspace.yaml';
  const files = {
    'pnpm-lock.yaml': pnpmLock('1.0.0'),
    [file]: `packages: [libs/*]
catalog: {inner: ^1.0.0}
catalogs: {old: {other: ^0.1}}
overrides: {'outer@>=1>inner': 1.x}
allowBuilds: {other: false}
minimumReleaseAge: 60`,
  };

  test('a catalog that the lockfile followed changes what the lockfile says', async () => {
    const diff = await diffOf(files, { [file]: ['^1.0.0', '^1.1.0'], 'pnpm-lock.yaml': pnpmLock('1.1.0') });
    expect(diff.explained).toEqual(['pnpm-lock.yaml', file]);
    expect(diff.changed()).toEqual(['outer', 'inner']);
  });

  test.each<[string, string, string[] | 'not explained']>([
    ['^1.0.0', '^1.1.0', ['outer', 'inner']],
    ['^0.1', '^0.2', ['other']],
    ['1.x', '2.x', ['outer', 'inner']],
    ['false', 'true', ['other']],
    ['60', '90 # slower', []],
    ['libs/*', 'apps/*', 'not explained'],
  ])('on its own, %s becoming %s gives %j', async (from, to, expected) => {
    const diff = await diffOf(files, { [file]: [from, to] });
    expect(diff.explained.includes(file) ? diff.changed() : 'not explained').toEqual(expected);
  });
});

describe("a package manager's settings", () => {
  const all = ['outer', 'inner', 'other'];
  test.each<[string, string, string, string[]]>([
    ['pnpm-workspace.yaml', '', 'nodeLinker: hoisted', all],
    ['pnpm-workspace.yaml', '', '[', all],
    ['.npmrc', 'shamefully-hoist=true\n', '', all],
    ['.npmrc', 'hoist=true\n', '; Ours.\r\nhoist = true\r\nsave-exact=true\r\n@acme:registry=x\r\n', []],
    [
      'package.json',
      '{"pnpm":{"onlyBuiltDependencies":["inner"]}}',
      '{"pnpm":{"onlyBuiltDependencies":[]}}',
      ['outer', 'inner'],
    ],
    ['package.json', '{"version":"1"}', '{"version":"2"}', []],
  ])('%s going from %j to %j changes %j', async (file, before, after, expected) => {
    const diff = await diffOf({ 'pnpm-lock.yaml': pnpmLock('1.0.0'), [file]: before }, { [file]: after });
    expect(diff.changed()).toEqual(expected);
  });
});

test.each<[string, string, string, string[]]>([
  ['bunfig.toml', '', '[install]\nlinker = "isolated"', ['outer', 'inner', 'other']],
  ['bunfig.toml', '', '[install]\nexact = true\n[install.scopes]\nacme = "x"\n[test]\ncoverage = true', []],
  ['package.json', '{"trustedDependencies":["inner"]}', '{"trustedDependencies":[]}', ['outer', 'inner']],
])("Bun's %s going from %j to %j changes %j", async (file, before, after, expected) => {
  const packages = {
    outer: ['outer@1.0.0', '', { dependencies: { inner: '*' } }, ''],
    inner: ['inner@1.0.0', '', {}, ''],
    other: ['other@1.0.0', '', {}, ''],
  };
  const lock = JSON.stringify({ lockfileVersion: 1, workspaces: { '': { name: 'ws' } }, packages });
  expect((await diffOf({ 'bun.lock': lock, [file]: before }, { [file]: after })).changed()).toEqual(expected);
});

describe('Yarn', () => {
  const lock = (asked: string, other = '1.0.0') => `__metadata: {version: 8}
"inner@npm:^1": {version: 1.0.0, resolution: "inner@npm:1.0.0"}
"inner@npm:^2": {version: 2.0.0, resolution: "inner@npm:2.0.0"}
"other@npm:*": {version: ${other}, resolution: "other@npm:${other}"}
"outer@npm:1": {version: 1.0.0, resolution: "outer@npm:1.0.0"}
"ws@workspace:.": {version: 0.0.0, resolution: "ws@workspace:.", dependencies: {inner: "${asked}", outer: "npm:1"}}
`;
  const catalogs = 'catalog: {inner: ^1}\ncatalogs: {next: {inner: "npm:^1"}}\n';
  const extension = 'packageExtensions: {"outer@*": {dependencies: {other: "*"}}}';

  test.each<[string, [string, string], string[]]>([
    ['catalog:', ['{inner: ^1}', '{inner: ^2}'], ['inner']],
    ['catalog:', ['npm:^1', 'npm:^2'], []],
    ['catalog:next', ['npm:^1', 'npm:^2'], ['inner']],
    ['catalog:next', ['catalogs', `${extension}\ncatalogs`], ['outer']],
    ['catalog:next', ['catalogs', 'enableTelemetry: false\ncatalogs'], []],
  ])('with a range of %s, the edit %j to .yarnrc.yml changes %j', async (range, edit, expected) => {
    const diff = await diffOf({ 'yarn.lock': lock(range), '.yarnrc.yml': catalogs }, { '.yarnrc.yml': edit });
    expect(diff.changed()).toEqual(expected);
    expect(diff.explained).toEqual(['.yarnrc.yml']);
  });

  test('a package changes with what an extension gives it', async () => {
    const files = { 'yarn.lock': lock('npm:^1'), '.yarnrc.yml': extension };
    expect((await diffOf(files, { 'yarn.lock': lock('npm:^1', '1.1.0') })).changed()).toEqual([
      'outer',
      'other',
    ]);
  });

  test('a resolution can move a package to a version that is already locked', async () => {
    const files = { 'yarn.lock': lock('npm:^1'), 'package.json': '{"resolutions":{"inner":"^1"}}' };
    expect((await diffOf(files, { 'package.json': ['^1', '^2'] })).changed()).toEqual(['inner']);
  });

  test("under Plug'n'Play, a package whose code cannot be read changes with any other", async () => {
    const files = { 'yarn.lock': lock('npm:^1') };
    const change = { 'yarn.lock': lock('npm:^1', '1.1.0') };
    expect((await diffOf(files, change)).changed()).not.toContain('outer');
    expect((await diffOf({ ...files, '.pnp.cjs': '' }, change)).changed()).toContain('outer');
  });
});

import { createRepository, type Files } from '@nx-impact/testing/repository';
import { compareWithCheckout, differingLockfile, reasonForScratch } from './difference';

const lockfile = (version: string, own = '1.0.0') =>
  JSON.stringify({
    lockfileVersion: 3,
    packages: { '': { version: own, dependencies: { kit: '*' } }, 'node_modules/kit': { version } },
  });
const { root, git, write } = createRepository({
  'package.json': '{ "name": "app" }',
  'package-lock.json': lockfile('1.0.0'),
  'nx.json': '{}',
  'lib/project.json':
    '{ "name": "lib", "targets": { "test": { "command": "jest", "options": { "cwd": "lib" } } } }',
  'lib/jest.config.json': '{ "transform": {} }',
  'lib/fixture.txt': 'one',
  'lib/a.spec.js': `const { readFileSync } = require('fs');
    test('reads', () => readFileSync(__dirname + '/fixture.txt'));
    test('reads a path that is not known', () => readFileSync(globalThis.locate('wanted.txt')));`,
});
const differenceAfter = (edits: Files) => (write(edits), compareWithCheckout(root, 'HEAD'));
afterEach(() => void (git('checkout', '.'), git('clean', '-fd')));

test.each<[string, Files, boolean]>([
  ['stray notes', { 'notes.txt': '', TODO: '', '.husky/pre-push': '' }, false],
  ['a text that a test reads', { 'lib/fixture.txt': 'two' }, true],
  ['a new text that a test names', { 'wanted.txt': '' }, true],
  ['a new text beside a test that may read it', { 'lib/other.txt': '' }, true],
  ['a deleted test', { 'lib/a.spec.js': null }, true],
  ['a module that was never added', { 'lib/new.js': '' }, true],
  ['other options', { 'nx.json': '{ "plugins": [] }' }, true],
])('with %s in the working tree, a scratch checkout is needed or not', async (_, edits, isNeeded) => {
  const reason = await reasonForScratch(root, await differenceAfter(edits), undefined);
  expect(reason !== undefined).toBe(isNeeded);
});

test('a lockfile stands in the way only if it installs something else', async () => {
  const after = async (text: string) =>
    differingLockfile(await differenceAfter({ 'package-lock.json': text }));
  expect(await after(lockfile('2.0.0'))).toBe('package-lock.json');
  expect(await after(lockfile('1.0.0', '1.1.0'))).toBeUndefined();
});

test('so does a patch, if it is for an installed package', async () => {
  const patch = 'diff --git a/node_modules/kit/index.js b/node_modules/kit/index.js';
  const after = async (path: string) => differingLockfile(await differenceAfter({ [path]: patch }));
  expect(await after('idea.patch')).toBeUndefined();
  expect(await after('patches/kit+1.0.0.patch')).toBe('patches/kit+1.0.0.patch');
});

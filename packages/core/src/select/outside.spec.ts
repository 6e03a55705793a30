import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createRepository, type Files } from '@nx-impact/testing/repository';
import { JEST_LIKE } from '@nx-impact/testing/selection';
import { sketchProject, sketchWorkspace } from '@nx-impact/testing/sketch';
import type { TestTarget } from '../model/test-target';
import { compareRevisions } from '../snapshot/compare';
import { outsideContents } from '../snapshot/enclosing';
import { selectTests } from './select';

const names = ['padded', 'linked', 'reaching', 'idle'];
const {
  root: top,
  write,
  git,
} = createRepository(
  {
    'pnpm-lock.yaml': `lockfileVersion: '9.0'
importers:
  .: {dependencies: {pad: {version: 2.0.0}}}
  web: {dependencies: {pad: {version: 1.0.0}, sibling: {version: "link:../sibling"}}}
  sibling: {dependencies: {inner: {version: 3.0.0}}}
snapshots: {pad@1.0.0: {}, pad@1.1.0: {}, pad@2.0.0: {}, pad@2.1.0: {}, inner@3.0.0: {}, inner@3.1.0: {}}
`,
    'pnpm-workspace.yaml': 'patchedDependencies: {pad@1.0.0: patches/pad.patch}',
    'patches/pad.patch': 'old',
    'sibling/package.json': '{ "name": "sibling", "dependencies": { "inner": "*" } }',
    'sibling/index.js': '',
    'shared/a.ts': `export * from './b';`,
    'shared/b.ts': 'export const b = 1;',
    'server/notes.txt': '',
    'web/package.json': '{}',
    'web/app/padded.spec.ts': `import 'pad';`,
    'web/app/linked.spec.ts': `import 'sibling';`,
    'web/app/reaching.spec.ts': `import '../../shared/a';`,
    'web/app/idle.spec.ts': '',
  },
  { borrowModules: false },
);
const root = join(top, 'web');
mkdirSync(join(root, 'node_modules'));
symlinkSync('../../sibling', join(root, 'node_modules/sibling'));
afterEach(() => void (git('checkout', '.'), git('clean', '-fd')));

async function select(change: Files) {
  write(change);
  const tests = names.map((name) => `app/${name}.spec.ts`);
  const suite = {
    tests,
    cwd: 'app',
    configFiles: [],
    toolModules: [],
    setupFiles: [],
    packages: [],
    modules: JEST_LIKE,
  };
  const target: TestTarget = {
    ...{ project: 'app', target: 'test', kind: 'narrowable', runner: 'jest', language: 'javascript' },
    enforcesCoverage: false,
    suites: [suite],
  };
  const comparison = await compareRevisions(root, { base: 'main', head: '' }, 'main');
  const workspace = sketchWorkspace(root, [sketchProject('app', { test: 'jest' })]);
  return selectTests({ comparison, workspace, targets: [target] });
}

test.each<[string, Files, string[]]>([
  ['its copy of a package', { 'pnpm-lock.yaml': ['version: 1.0.0', 'version: 1.1.0'] }, ['padded']],
  ["another folder's copy", { 'pnpm-lock.yaml': ['version: 2.0.0', 'version: 2.1.0'] }, []],
  ['a patch', { 'patches/pad.patch': 'new' }, ['padded']],
  [
    'what a linked package depends on',
    { 'pnpm-lock.yaml': ['version: 3.0.0', 'version: 3.1.0'] },
    ['linked'],
  ],
  ["a linked package's data", { 'sibling/words.txt': '' }, ['linked']],
  ['a module that it imports', { 'shared/b.ts': ['1', '2'] }, ['reaching']],
  ["the compiler's settings", { 'tsconfig.json': '{}' }, names],
  ['an unrelated file', { 'server/notes.txt': 'new' }, []],
])(
  'above a workspace in a subfolder, a change to %s selects the tests that reach it',
  async (_, change, expected) => {
    const { tests } = await select(change);
    expect(tests.map(({ file }) => file)).toEqual(expected.map((name) => `app/${name}.spec.ts`).sort());
  },
);

test('a lockfile above the workspace is named by its path from there', async () => {
  const { changedFiles, tests } = await select({ 'pnpm-lock.yaml': ['version: 1.0.0', 'version: 1.1.0'] });
  expect(changedFiles).toEqual(['../pnpm-lock.yaml']);
  expect(tests[0]?.reason.chain[0]).toEqual({ file: '../pnpm-lock.yaml', note: 'pad 1.0.0 → 1.1.0' });
});

test("what changed outside the workspace is known by its content, for a task's hash", async () => {
  write({ 'patches/pad.patch': 'new', 'web/app/idle.spec.ts': '1' });
  const contents = await outsideContents(await compareRevisions(root, { base: 'main', head: '' }, 'main'));
  expect([...contents]).toEqual([['../patches/pad.patch', git('hash-object', 'patches/pad.patch')]]);
});

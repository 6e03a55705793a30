import { parseOptions } from '@nx-impact/plugin/workspace/options';
import { createRepository, type Files } from '@nx-impact/testing/repository';
import { sketchProject, sketchWorkspace } from '@nx-impact/testing/sketch';
import { compareRevisions } from '../snapshot/compare';
import { runGate } from './gate';

/** The messages of the default gate, for real files in the projects `app` and `lib`. */
async function findings(files: Files, change: Files) {
  const { root, write } = createRepository(files);
  write(change);
  const projects = ['app', 'lib'].map((name) => sketchProject(name));
  const workspace = sketchWorkspace(root, projects);
  const verdict = await runGate(await compareRevisions(root, { base: 'main', head: '' }, 'main'), workspace);
  return verdict.findings.map(({ message }) => message);
}

test('an import of a type closes no cycle, even without the keyword', async () => {
  const files = {
    'lib/a.ts': `import { b } from './b';\nexport class A { x = b; }`,
    'lib/b.ts': 'export const b = 1;',
  };
  expect(
    await findings(files, { 'lib/b.ts': `import { A } from './a';\nexport const b: A | 1 = 1;` }),
  ).toEqual([]);
});

test('a relative import into a project with an alias is deep', async () => {
  const files = {
    'tsconfig.base.json': '{ "compilerOptions": { "paths": { "@ws/lib": ["./lib/index.ts"] } } }',
    'lib/index.ts': `export * from './a';`,
    'lib/a.ts': 'export const a = 1;',
  };
  const change = {
    'app/good.ts': `export { a } from '@ws/lib';`,
    'app/deep.ts': `export { a } from '../lib/a';`,
  };
  expect(await findings(files, change)).toEqual([
    'Importing ../lib/a bypasses the entry points of lib, such as @ws/lib.',
  ]);
});

test('a cycle of files counts where imports run code, and not where they only name things', async () => {
  const change = {
    'lib/a.py': 'import b\n',
    'lib/b.py': 'import a\n',
    'lib/c.py': 'import d\n',
    'lib/d.py': 'from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import c\n',
    'app/p/A.java': 'package p;\nimport q.B;\npublic class A { B b; }',
    'app/q/B.java': 'package q;\nimport p.A;\npublic class B { A a; }',
  };
  expect(await findings({}, change)).toEqual(['Importing lib/b.py from lib/a.py closes a cycle of 2 files.']);
});

test.each([
  [{ exceptions: [{ path: 'a' }] }, 'gate.exceptions[0].reason: an exception needs a reason'],
  [{ exceptions: [{ reason: 'old' }] }, 'either a symbol or a path'],
  [{ rules: { hotspots: {} } }, 'did you mean "hotspot"'],
])('the options %j are refused', (gate, message) => expect(() => parseOptions({ gate })).toThrow(message));

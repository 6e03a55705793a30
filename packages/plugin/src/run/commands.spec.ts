import fc from 'fast-check';
import type { Selection } from '@nx-impact/core/model/selection';
import type { Workspace } from '@nx-impact/core/model/workspace';
import { commandsFor, narrowedCommands } from './commands';

function workspaceOf(projects: Record<string, string[]>): Workspace {
  const targetOf = (name: string) => [
    name,
    { nonAtomizedTarget: name.startsWith('test-ci') ? 'test' : undefined },
  ];
  const list = Object.entries(projects).map(([name, targets]) => ({
    name,
    root: `libs/${name}`,
    targets: Object.fromEntries(targets.map(targetOf)),
  }));
  return { projects: list, options: {} } as Workspace;
}

function selectionOf(selected: Record<string, string[]>, wholeTargets: Selection['wholeTargets'] = []) {
  const targets = Object.entries(selected).map(([project, files]) => ({
    ...{ project, target: 'test', runner: 'jest', enforcesCoverage: false, skipped: ['other'] },
    selected: files.map((file) => `libs/${project}/${file}`),
  }));
  return { changedFiles: [], changedSymbols: [], tests: [], warnings: [], targets, wholeTargets };
}

test('the commands start each task exactly once, and no other', () => {
  const ids = [...'abcd'].flatMap((project) => [...'xyz'].map((target) => ({ project, target })));
  const cases = fc
    .subarray(ids)
    .chain((existing) => fc.tuple(fc.constant(existing), fc.shuffledSubarray(existing)));
  const property = fc.property(cases, ([existing, wanted]) => {
    const targetsOf = (name: string) =>
      existing.filter(({ project }) => project === name).map(({ target }) => target);
    const workspace = workspaceOf(Object.fromEntries([...'abcd'].map((name) => [name, targetsOf(name)])));
    const started = commandsFor(wanted, workspace).flatMap(({ projects, targets }) =>
      projects.flatMap((project) =>
        targetsOf(project)
          .filter((t) => targets.includes(t))
          .map((t) => project + t),
      ),
    );
    expect(started.sort()).toEqual(wanted.map(({ project, target }) => project + target).sort());
  });
  fc.assert(property, { seed: 1 });
});

test('a project with nothing to run is not started, and a whole target is', () => {
  const workspace = workspaceOf({ a: ['test'], b: ['test'], shop: ['e2e'] });
  const selection = selectionOf({ a: ['x.spec.ts'], b: [] }, [
    { project: 'shop', target: 'e2e', reason: '' },
  ]);
  expect(narrowedCommands(selection, workspace, false)).toEqual([
    { projects: ['shop', 'a'], targets: ['e2e', 'test'] },
  ]);
});

test('atomized tasks stand in for a target only if each selected file has one', () => {
  const targets = ['test', 'test-ci', 'test-ci--src/x.spec.ts', 'test-ci--src/y.spec.ts'];
  const selection = selectionOf({ a: ['src/x.spec.ts'], b: ['src/x.spec.ts', 'src/new.spec.ts'] });
  expect(narrowedCommands(selection, workspaceOf({ a: targets, b: targets }), true)).toEqual([
    { projects: ['a'], targets: ['test-ci--src/x.spec.ts'] },
    { projects: ['b'], targets: ['test'] },
  ]);
});

test('a target with thresholds is not atomized', () => {
  const workspace = workspaceOf({ a: ['test', 'test-ci', 'test-ci--x.spec.ts'] });
  const selection = selectionOf({ a: ['x.spec.ts'] });
  selection.targets[0]!.enforcesCoverage = true;
  expect(narrowedCommands(selection, workspace, true)).toEqual([{ projects: ['a'], targets: ['test'] }]);
});

test.each(['[id]', '(group)/a', 'a+b', '$id', 'a b', 'a,b', '{a}', '-a'])(
  'the atomized task of %s.spec.ts may run another file, so the ordinary target runs',
  (name) => {
    const workspace = workspaceOf({ a: ['test', 'test-ci', `test-ci--${name}.spec.ts`] });
    expect(narrowedCommands(selectionOf({ a: [`${name}.spec.ts`] }), workspace, true)).toEqual([
      { projects: ['a'], targets: ['test'] },
    ]);
  },
);

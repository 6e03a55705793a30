import { ProjectGraph } from '@nx-impact/core/select';
import { reportKey } from './report-key';

const project = (name: string, dependencies: string[] = []) =>
  ({ name, root: name, dependencies, implicitDependencies: [], tags: [], targets: {} }) as never;
const PATHS = ['app/a.ts', 'app/package.json', 'apple/a.ts', 'lib/a.ts', 'helpers/a.ts', 'yarn.lock'];

function keyOf({ edited = '', run = 'first' as string | null, coverageFolders = ['app'] as unknown } = {}) {
  const suites = [{ tests: ['app/a.test.ts'], coverageFolders }];
  const files = new Map(PATHS.map((path) => [path, { blob: path === edited ? 'new' : 'old', mode: 'file' }]));
  const projects = new ProjectGraph([
    project('app', ['lib', 'helpers']),
    project('helpers', ['app']),
    project('lib'),
    project('apple'),
  ]);
  const target = { project: 'app', target: 'test', suites };
  return reportKey(target as never, () => run ?? undefined, { files, unlisted: [], projects } as never);
}

test('a report depends on the covered code, on projects that import it in turn, and on the lockfile', () => {
  expect(PATHS.filter((edited) => keyOf({ edited }) !== keyOf())).toEqual([
    'app/a.ts',
    'helpers/a.ts',
    'yarn.lock',
  ]);
});

test('a report depends on the run that measured each test', () => {
  expect(keyOf({ run: 'second' })).not.toBe(keyOf());
  expect(keyOf({ run: null })).toBeUndefined();
});

test('a report that may cover any file has no key', () => {
  expect(keyOf({ coverageFolders: null })).toBeUndefined();
});

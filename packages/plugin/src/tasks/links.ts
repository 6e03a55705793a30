import { posix } from 'node:path';
import { projectFinder, type SelectedTest, type TargetId, type TestTarget } from '@nx-impact/core/model';
import { matcher } from '@nx-impact/core/globs';
import type { Analysis } from '../analysis/analyse';
import { taskName } from './task-id';

/** A changed file that tests import, name, run under, or are declared to depend on. Doubt makes no link. */
export interface Link {
  readonly file: string;
  /** Empty for a target that can only run whole. */
  readonly tests: readonly string[];
  /** Whether the file is a setting of the runner or a compiler, under which tests that are yet to be written run too. */
  readonly isSetting?: boolean;
}

/** Nx knows what these do to a task better than a comparison of their keys does. */
export function isDefinition(path: string): boolean {
  return /^(nx|project|package)\.json$/.test(posix.basename(path));
}

/** Finds the links of a task. A test that is linked to several files in the code has only one of them here. */
export function linkFinder({
  selection,
  workspace,
  comparison,
  targets,
}: Analysis): (task: TargetId) => Link[] {
  const { runAllOn, dependencies } = workspace.options;
  const changed = new Set(selection.changedFiles);
  const globals = selection.changedFiles.filter(matcher(runAllOn));
  const declared = dependencies
    .map(({ tests, paths }) => ({
      covers: matcher(tests),
      files: selection.changedFiles.filter(matcher(paths)),
    }))
    .filter(({ files }) => files.length > 0);
  const described = new Map(targets.map((target) => [taskName(target), target]));
  const selected = new Map(targets.map((target) => [taskName(target), [] as SelectedTest[]]));
  for (const test of selection.tests) selected.get(taskName(test))?.push(test);
  const projectOf = projectFinder(workspace.projects);

  function ofWhole({ project }: TargetId, configFiles: readonly string[]): Link[] {
    const isOwn = (path: string) => projectOf(path)?.name === project;
    const covering = declared.filter(({ covers }) =>
      [...comparison.head.files.keys()].some((path) => isOwn(path) && covers(path)),
    );
    const files = [
      ...globals,
      ...covering.flatMap((entry) => entry.files),
      ...configFiles.filter((file) => changed.has(file) && !isDefinition(file)),
    ];
    return Array.from(new Set(files), (file) => ({ file, tests: [] }));
  }

  function ofNarrowable(target: TestTarget, tests: readonly SelectedTest[]): Link[] {
    const byFile = new Map<string, Set<string>>();
    const settings = new Set<string>();
    for (const test of tests) {
      const origins = originOf(test, target, changed);
      if (test.reason.kind === 'runner-config') for (const file of origins) settings.add(file);
      const files = [
        ...globals,
        ...declared.flatMap((entry) => (entry.covers(test.file) ? entry.files : [])),
        ...origins,
      ];
      for (const file of files) byFile.set(file, (byFile.get(file) ?? new Set<string>()).add(test.file));
    }
    return Array.from(byFile, ([file, linked]) => ({
      file,
      tests: [...linked],
      isSetting: settings.has(file),
    }));
  }

  return (task) => {
    const target = described.get(taskName(task));
    if (!target) return [];
    return target.kind === 'opaque'
      ? ofWhole(target, target.configFiles)
      : ofNarrowable(target, selected.get(taskName(task)) ?? []);
  };
}

/** The changed file at the start of the test's evidence, if that evidence is a link. */
function originOf(test: SelectedTest, target: TestTarget, changed: ReadonlySet<string>): string[] {
  const file = test.reason.chain.find((step) => changed.has(step.file))?.file;
  return file !== undefined && isConcrete(test, file, target) ? [file] : [];
}

function isConcrete({ file: test, reason }: SelectedTest, origin: string, target: TestTarget): boolean {
  switch (reason.kind) {
    case 'test-changed':
    case 'uses':
    case 'loads':
    case 'reads':
    case 'package':
    case 'observed':
      return true;
    case 'runner-config':
      return !isDefinition(origin);
    // Any other test was chosen only so that some test compiles the file.
    case 'types':
      return (
        target.kind === 'narrowable' && target.suites.some(({ modules }) => modules?.typeTests.includes(test))
      );
    // The options are read directly, and what Nx's own configuration declares is for Nx to judge.
    case 'declared':
    case 'witness':
    case 'failed':
    case 'widened':
      return false;
  }
}

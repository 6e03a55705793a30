import type { Snapshot, TargetId, TestTarget } from '@nx-impact/core/model';
import { createSnapshot, git, records } from '@nx-impact/core/snapshot';
import { loadTestTargets } from '@nx-impact/runners/targets';
import type { Analysis } from '../analysis/analyse';
import { holds } from '../idle/report-key';
import { includes } from '../tasks/task-id';

/** Large folders in which no runner looks for tests. */
const INSTALLED = ['node_modules', 'site-packages', '__pycache__', '/.nx', '/.yarn', '/.angular'];

/** The files on the disk that the snapshot lacks: those that git ignores, and new ones. */
export async function unlistedFiles({ root, files }: Snapshot): Promise<string[]> {
  const excluded = INSTALLED.map((name) => `--exclude=${name}`);
  const untracked = records(await git(root, ['ls-files', '--others', '-z', ...excluded]));
  return untracked.filter((path) => !files.has(path) && !path.endsWith('/'));
}

/** The tasks whose runner would now find a test that the selection has not seen. `onDisk` is from `unlistedFiles`. */
export async function withUnlistedTests(
  tasks: readonly TargetId[],
  { workspace, comparison: { head }, targets }: Analysis,
  onDisk?: readonly string[],
): Promise<TargetId[]> {
  if (tasks.length === 0) return [];
  const suites = targets.flatMap((target) => (target.kind === 'narrowable' ? target.suites : []));
  // A made-up entry for a file that a config reads would spoil the cached answer about that config.
  const configFiles = new Set(suites.flatMap((suite) => suite.configFiles));
  const folders = targets
    .filter((target) => includes(tasks, target))
    .flatMap((target) =>
      target.kind === 'narrowable' ? target.suites.flatMap(({ testFolders = ['.'] }) => testFolders) : '.',
    );
  const unlisted = new Set(
    (onDisk ?? (await unlistedFiles(head)))
      .filter((path) => !configFiles.has(path))
      .filter((path) => folders.some((folder) => holds(folder, path))),
  );
  if (unlisted.size === 0) return [];

  const projects = workspace.projects.map((project) => {
    const asked = Object.entries(project.targets).filter(([target]) =>
      includes(tasks, { project: project.name, target }),
    );
    return { ...project, targets: Object.fromEntries(asked) };
  });
  const names = tasks.map(({ target }) => target);
  const described = await loadTestTargets({ ...workspace, projects }, including(unlisted, head), names);
  const hasUnlisted = (target: TestTarget) =>
    target.kind === 'opaque' || target.suites.some(({ tests }) => tests.some((test) => unlisted.has(test)));
  return described.filter(hasUnlisted).map(({ project, target }) => ({ project, target }));
}

/** The files are only listed and read from the disk, so they need no real ids. */
function including(paths: ReadonlySet<string>, head: Snapshot): Snapshot {
  const files = new Map(head.files);
  for (const path of paths) files.set(path, { blob: `unlisted ${path}`, mode: 'file' });
  return createSnapshot(head.root, undefined, files, { files, listedAt: Date.now() });
}

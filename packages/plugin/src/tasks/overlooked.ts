import { execFileSync } from 'node:child_process';
import type { Selection } from '@nx-impact/core/model/selection';
import type { ChangeRange } from '@nx-impact/core/model/snapshot';
import type { TargetId } from '@nx-impact/core/model/test-target';
import { projectFinder, type Workspace } from '@nx-impact/core/model/workspace';
import { git, records } from '@nx-impact/core/snapshot/git';
import type { InputTest } from './inputs';
import { nxScript } from './installed-nx';
import { headOf } from './real-run';

const NAMED = 10;

/** A warning that names what was selected in tasks that Nx does not find affected, and so will not start. */
export async function overlookedWarnings(
  selection: Selection,
  workspace: Workspace,
  range: ChangeRange,
  isInput: InputTest,
): Promise<string[]> {
  const isSure = sureTest(await filesThatNxCounts(selection, workspace, range), workspace, isInput);
  const doubtful = [
    ...selection.targets.filter(({ selected }) => selected.length > 0),
    ...selection.wholeTargets.map((whole) => ({ ...whole, selected: [`${whole.project}:${whole.target}`] })),
  ].filter((task) => !isSure(task));
  const targets = new Set(doubtful.map(({ target }) => target));
  const affected = new Map(Array.from(targets, (target) => [target, askNx(workspace.root, target, range)]));
  const overlooked = doubtful.filter(({ project, target }) => !affected.get(target)!.has(project));
  const names = [...new Set(overlooked.flatMap(({ selected }) => selected))];
  if (names.length === 0) return [];
  const listed =
    names.slice(0, NAMED).join(', ') + (names.length > NAMED ? ` and ${names.length - NAMED} more` : '');
  return [
    `Nx will not run these tests, though they can observe the change: ${listed}. "nx-impact run" runs them.`,
  ];
}

async function filesThatNxCounts({ changedFiles }: Selection, { root }: Workspace, range: ChangeRange) {
  const head = headOf(range);
  if (!head) return changedFiles;
  const listings = await Promise.all([
    // Unlike `git diff`, this never rewrites the index. It also lists files that were only touched.
    git(root, [
      'diff-index',
      '--name-only',
      '--no-renames',
      '--relative',
      '-z',
      '--end-of-options',
      head,
      '--',
    ]),
    git(root, ['ls-files', '--others', '--exclude-standard', '-z']),
  ]);
  const sinceHead = new Set(listings.flatMap(records));
  return changedFiles.filter((file) => !sinceHead.has(file));
}

/** Whether a changed file is an input of a task, in its project or in one that it depends on. This usually saves asking Nx. */
function sureTest(files: readonly string[], { projects }: Workspace, isInput: InputTest) {
  const projectOf = projectFinder(projects);
  const changes = new Map(projects.map(({ name }) => [name, [] as string[]]));
  for (const file of files) changes.get(projectOf(file)?.name ?? '')?.push(file);
  const dependencies = new Map(projects.map((project) => [project.name, project.dependencies]));
  return (task: TargetId) => {
    const reached = new Set([task.project]);
    for (const owner of reached) {
      if (changes.get(owner)!.some((file) => isInput(task, owner, file))) return true;
      for (const other of dependencies.get(owner)!) reached.add(other);
    }
    return false;
  };
}

/** Given a target, Nx 24 judges tasks by their inputs, as its `affected` does. Earlier versions judge projects. */
function askNx(
  root: string,
  withTarget: string,
  { base, head, files, uncommitted, untracked }: ChangeRange,
): Set<string> {
  const flags = Object.entries({ withTarget, base, head, files, uncommitted, untracked }).filter(
    ([, value]) => value,
  );
  const args = [
    'show',
    'projects',
    '--affected',
    '--json',
    ...flags.map(([name, value]) => `--${name}=${value}`),
  ];
  const output = execFileSync(process.execPath, [nxScript(root), ...args], {
    cwd: root,
    env: { ...process.env, NX_DAEMON: 'false', NX_FORCE_REUSE_CACHED_GRAPH: 'true' },
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'ignore'],
    windowsHide: true,
  });
  // Plugins may print before the answer.
  return new Set(JSON.parse(output.split('\n').findLast((line) => line.startsWith('['))!));
}

import { execFileSync } from 'node:child_process';
import type { Selection } from '@nx-impact/core/model/selection';
import type { ChangeRange } from '@nx-impact/core/model/snapshot';
import { projectFinder, type Workspace } from '@nx-impact/core/model/workspace';
import { git, records } from '@nx-impact/core/snapshot/git';
import { nxScript } from './installed-nx';
import { headOf } from './real-run';

const NAMED = 10;

/** A warning that names what was selected in projects that Nx does not find affected, and so will not start. */
export async function overlookedWarnings(
  selection: Selection,
  workspace: Workspace,
  range: ChangeRange,
): Promise<string[]> {
  const whole = selection.wholeTargets.map(({ project, target }) => ({
    project,
    file: `${project}:${target}`,
  }));
  const certain = surelyAffected(await filesThatNxCounts(selection, workspace, range), workspace);
  const doubtful = [...selection.tests, ...whole].filter(({ project }) => !certain.has(project));
  if (doubtful.length === 0) return [];

  const affected = askNx(workspace.root, range);
  const names = [
    ...new Set(doubtful.filter(({ project }) => !affected.has(project)).map(({ file }) => file)),
  ];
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
    git(root, ['diff', '--name-only', '--no-renames', '--relative', '-z', '--end-of-options', head, '--']),
    git(root, ['ls-files', '--others', '--exclude-standard', '-z']),
  ]);
  const sinceHead = new Set(listings.flatMap(records));
  return changedFiles.filter((file) => !sinceHead.has(file));
}

/** The projects that hold a changed file, and their dependents. This usually saves asking Nx. */
function surelyAffected(files: readonly string[], { projects }: Workspace): Set<string> {
  const dependents = new Map(projects.map(({ name }) => [name, [] as string[]]));
  for (const { name, dependencies } of projects)
    for (const other of dependencies) dependents.get(other)?.push(name);
  const projectOf = projectFinder(projects);
  const affected = new Set(files.flatMap((file) => projectOf(file)?.name ?? []));
  for (const name of affected) for (const dependent of dependents.get(name)!) affected.add(dependent);
  return affected;
}

function askNx(root: string, { base, head, files, uncommitted, untracked }: ChangeRange): Set<string> {
  const flags = Object.entries({ base, head, files, uncommitted, untracked }).filter(([, value]) => value);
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

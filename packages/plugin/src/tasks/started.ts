// Which tasks `nx affected` starts. No hook is told, so it is worked out from their inputs, or Nx is asked.
import { execFileSync } from 'node:child_process';
import type { ProjectGraph } from '@nx/devkit';
import type { ChangeRange, TargetId } from '@nx-impact/core/model';
import { compareRevisions } from '@nx-impact/core/snapshot';
import type { Analysis } from '../analysis/analyse';
import type { InputTest } from './inputs';
import { nxScript, requireInstalled } from './installed-nx';
import { headOf, usesBase } from './real-run';

/** The projects that `--exclude` names. Only Nx can say what its patterns mean. */
export function excludedProjects(
  patterns: readonly string[],
  nodes: ProjectGraph['nodes'],
  root: string,
): Set<string> {
  if (patterns.length === 0) return new Set();
  const { findMatchingProjects } = requireInstalled(root)('nx/src/utils/find-matching-projects');
  return new Set(findMatchingProjects([...patterns], nodes));
}

/** A run counts all that differs in the working tree, of which the user may have given Nx only a part. */
export async function filesThatNxCounts(
  { selection, workspace, comparison }: Analysis,
  range: ChangeRange,
): Promise<Set<string>> {
  if (range.files || (usesBase(range) && !headOf(range))) return new Set(selection.changedFiles);
  const { changes } = await compareRevisions(workspace.root, range, workspace.defaultBase, comparison.head);
  return new Set(changes.map(({ path }) => path));
}

/** Whether Nx finds a task affected. It is asked only if one of the tasks in `wanted` has no changed input. */
export function affectedTest(
  wanted: readonly TargetId[],
  {
    root,
    range,
    changed,
    isInput,
  }: { root: string; range: ChangeRange; changed: ReadonlySet<string>; isInput: InputTest },
): (task: TargetId) => boolean {
  const files = [...changed];
  const unsure = wanted.filter((task) => !files.some((file) => isInput(task, file)));
  const names = new Set(unsure.map(({ target }) => target));
  const answers = new Map(Array.from(names, (target) => [target, askNx(root, target, range)]));
  return ({ project, target }) => answers.get(target)?.has(project) ?? true;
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
  return new Set(JSON.parse(output.split('\n').findLast((line) => line.startsWith('[')) ?? output));
}

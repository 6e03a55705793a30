import type { SelectedTest, TargetId } from '@nx-impact/core/model';
import type { RequiredTask } from '@nx-impact/runners/narrowing';
import type { Analysis } from '../analysis/analyse';
import { someOf } from './advice';
import { linkFinder, type Link } from './links';
import { adviceOn } from './mend';
import type { NxView } from './nx-view';
import { reselect } from './reselect';
import { includes, taskName } from './task-id';

/** What `nx affected` was asked for, and what it makes of that. */
export interface Scope {
  readonly changed: ReadonlySet<string>;
  readonly isExcluded: (task: TargetId) => boolean;
  readonly isAffected: (task: TargetId) => boolean;
}

/** The tasks that have a concrete link to the change, without which the command must not pass. */
export async function requiredTasks(analysis: Analysis, scope: Scope, view: NxView): Promise<RequiredTask[]> {
  const { changed, isExcluded, isAffected } = scope;
  const wanted = analysis.targets.filter((target) => !isExcluded(target));
  const firstLinksOf = linkFinder(analysis);

  const hiddenLinksOf = await hiddenLinkFinder(analysis, scope);
  return wanted.flatMap(({ project, target }) => {
    const task = { project, target };
    const links = [...firstLinksOf(task), ...hiddenLinksOf(task)].filter(({ file }) => changed.has(file));
    if (links.length === 0) return [];
    return { ...task, ...adviceOn(task, links, view), isOverlooked: !isAffected(task) };
  });
}

/**
 * A test has one reason, and behind one that makes no link there may be another that does. So the tasks that Nx leaves
 * out are selected for again without implicit dependencies, the files that Nx does not count, and those in doubt.
 */
async function hiddenLinkFinder(
  analysis: Analysis,
  { changed, isAffected }: Scope,
): Promise<(task: TargetId) => Link[]> {
  const { selection, targets, workspace } = analysis;
  const originOf = ({ reason }: SelectedTest) => reason.chain[0]?.file ?? '';
  const leftOut = selection.tests.filter((test) => !isAffected(test));
  const doubted = new Set(leftOut.filter(({ reason }) => reason.kind === 'widened').map(originOf));
  const counts = (path: string) => changed.has(path) && !doubted.has(path);
  const hiding = leftOut.filter((test) => test.reason.kind === 'declared' || !counts(originOf(test)));
  if (hiding.length === 0 || !selection.changedFiles.some(counts)) return () => [];

  const projects = workspace.projects.map((project) => ({ ...project, implicitDependencies: [] }));
  const plain = { ...analysis, workspace: { ...workspace, projects } };
  return linkFinder(
    await reselect(
      plain,
      targets.filter((target) => includes(hiding, target)),
      counts,
    ),
  );
}

/** Names the selected tests that Nx will not start, other than those for which the command fails. */
export function overlookedWarnings(
  { selection }: Analysis,
  { isExcluded, isAffected }: Scope,
  required: readonly TargetId[],
): string[] {
  const isLeftOut = (task: TargetId) => !isAffected(task) && !isExcluded(task) && !includes(required, task);
  const names = [
    ...selection.tests
      .filter((test) => isLeftOut(test) && test.reason.kind !== 'witness' && test.reason.chain.length > 0)
      .map(({ file }) => file),
    ...selection.wholeTargets.filter(isLeftOut).map(taskName),
  ];
  if (names.length === 0) return [];
  return [
    `Nx will not run these tests, though they may observe the change: ${someOf(names)}. "nx-impact run" runs them.`,
  ];
}

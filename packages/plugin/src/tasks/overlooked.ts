import type { TargetId } from '@nx-impact/core/model/test-target';
import type { RequiredTask } from '@nx-impact/runners/narrowing/plan';
import type { Analysis } from '../analysis/analyse';
import { linkFinder } from './links';
import { describeLinks, mendingLine, someOf } from './mend';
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
  const { selection, targets, workspace } = analysis;
  const wanted = targets.filter((target) => !isExcluded(target));
  const firstLinksOf = linkFinder(analysis);

  // A test has one reason. An implicit dependency, or a file that Nx does not count, may hide a link behind it.
  const isHiding = selection.tests.filter(
    ({ reason, ...task }) =>
      !isAffected(task) && (reason.kind === 'declared' || !changed.has(reason.chain[0]?.file ?? '')),
  );
  const again = wanted.filter((target) => includes(isHiding, target));
  const projects = workspace.projects.map((project) => ({ ...project, implicitDependencies: [] }));
  const plain = { ...analysis, workspace: { ...workspace, projects } };
  const hiddenLinksOf =
    again.length > 0 ? linkFinder(await reselect(plain, again, (path) => changed.has(path))) : () => [];

  return wanted.flatMap(({ project, target }) => {
    const task = { project, target };
    const links = [...firstLinksOf(task), ...hiddenLinksOf(task)].filter(({ file }) => changed.has(file));
    if (links.length === 0) return [];
    const lines = [`${describeLinks(task, links)}.`, mendingLine(task, links, view)];
    return { ...task, isOverlooked: !isAffected(task), lines };
  });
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

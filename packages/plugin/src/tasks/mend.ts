import { posix } from 'node:path';
import type { TargetId } from '@nx-impact/core/model';
import type { Advice } from '@nx-impact/runners/narrowing';
import { isPlainGlob } from '../declared-paths';
import { hashedVariable, IMPLIED_INPUTS, ownInputs, projectVariable } from '../wiring';
import { jsonList, someOf } from './advice';
import type { Link } from './links';
import type { NxView } from './nx-view';
import { taskName } from './task-id';

/** With more tests than this, the line covers their whole project. */
const LISTED = 3;

export function adviceOn(task: TargetId, links: readonly Link[], view: NxView): Advice {
  return { finding: describeLinks(task, links), mend: mendOf(task, links, view) };
}

/** Such as `app/a.spec.ts (app:test) depends on data/a.sql`. */
function describeLinks(task: TargetId, links: readonly Link[]): string {
  const tests = [...new Set(links.flatMap((link) => link.tests))];
  const subject = tests.length > 0 ? `${someOf(tests)} (${taskName(task)})` : taskName(task);
  return `${subject} ${tests.length > 1 ? 'depend' : 'depends'} on ${someOf(links.map(({ file }) => file))}.`;
}

/** What makes Nx start the task when these files change, and hash them. */
function mendOf(task: TargetId, links: readonly Link[], view: NxView): Advice['mend'] {
  const { graph, nxJson, isHidden } = view;
  const hidden = links.find(({ file }) => isHidden(file));
  if (hidden)
    return `Nx ignores ${hidden.file}: take the rule that covers it out of .nxignore or .gitignore.`;

  const paths = [...new Set(links.map(({ file }) => coveringGlob(task, file, view)))].sort();
  const tests = [...new Set(links.flatMap((link) => link.tests))].sort();

  const project = graph.nodes[task.project]?.data ?? { root: '.' };
  const isWired = hashedVariable(ownInputs(nxJson, project, task.target)) === projectVariable(project.root);
  const inside = project.root === '.' ? '' : `${project.root}/`;
  // Unlike an input of the target, the option keeps the project's other tests skipped.
  if (isWired && tests.length > 0 && tests.every((test) => test.startsWith(inside))) {
    const coversProject = tests.length > LISTED || links.some(({ isSetting }) => isSetting);
    return { tests: coversProject ? [`${inside}**`] : tests, paths };
  }
  const current = project.targets?.[task.target]?.inputs ?? IMPLIED_INPUTS;
  const inputs = [...current, ...paths.map((path) => `{workspaceRoot}/${path}`)];
  return `Set in the target "${task.target}" of ${task.project}: "inputs": ${jsonList(inputs)}`;
}

/** The next change is seldom to the same file, so a line covers its project or its folder. */
export function coveringGlob(task: TargetId, file: string, { ownerOf }: NxView): string {
  const owner = ownerOf(file);
  const isOther = owner && owner.root !== '.' && owner.name !== task.project;
  const folder = isOther ? owner.root : posix.dirname(file);
  const glob = folder === '.' ? file : `${folder}/**`;
  return isPlainGlob(glob) ? glob : glob.replace(/[[\]{}()!\\]/g, '?');
}

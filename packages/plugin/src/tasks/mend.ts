import { posix } from 'node:path';
import type { TargetId } from '@nx-impact/core/model/test-target';
import { isPlainGlob } from '../declared-paths';
import { hashedVariable, IMPLIED_INPUTS, ownInputs, projectVariable } from '../wiring';
import type { Link } from './links';
import type { NxView } from './nx-view';
import { taskName } from './task-id';

const NAMED = 10;
/** With more tests than this, the line covers their whole project. */
const LISTED = 3;

/** Up to ten names, and the count of the rest. */
export function someOf(all: readonly string[]): string {
  const names = [...new Set(all)];
  const more = names.length > NAMED ? ` and ${names.length - NAMED} more` : '';
  return names.slice(0, NAMED).join(', ') + more;
}

/** Such as `app/a.spec.ts (app:test) depends on data/a.sql`. */
export function describeLinks(task: TargetId, links: readonly Link[]): string {
  const tests = [...new Set(links.flatMap((link) => link.tests))];
  const subject = tests.length > 0 ? `${someOf(tests)} (${taskName(task)})` : taskName(task);
  return `${subject} ${tests.length > 1 ? 'depend' : 'depends'} on ${someOf(links.map(({ file }) => file))}`;
}

/** Where to put which line, so that Nx starts the task when these files change, and hashes them. */
export function mendingLine(
  task: TargetId,
  links: readonly Link[],
  { graph, nxJson, isHidden, ownerOf }: NxView,
): string {
  const hidden = links.find(({ file }) => isHidden(file));
  if (hidden)
    return `Nx ignores ${hidden.file}: take the rule that covers it out of .nxignore or .gitignore.`;

  // The next change is seldom to the same file, so the line covers its project or its folder.
  const globOf = (file: string): string => {
    const owner = ownerOf(file);
    const isOther = owner && owner.root !== '.' && owner.name !== task.project;
    const folder = isOther ? owner.root : posix.dirname(file);
    const glob = folder === '.' ? file : `${folder}/**`;
    return isPlainGlob(glob) ? glob : glob.replace(/[[\]{}()!\\]/g, '?');
  };
  const paths = [...new Set(links.map(({ file }) => globOf(file)))].sort();
  const tests = [...new Set(links.flatMap((link) => link.tests))].sort();

  const project = graph.nodes[task.project]?.data ?? { root: '.' };
  const isWired = hashedVariable(ownInputs(nxJson, project, task.target)) === projectVariable(project.root);
  const inside = project.root === '.' ? '' : `${project.root}/`;
  // Unlike an input of the target, the option keeps the project's other tests skipped.
  if (isWired && tests.length > 0 && tests.every((test) => test.startsWith(inside))) {
    const entry = `{ "tests": ${listOf(tests.length > LISTED ? [`${inside}**`] : tests)}, "paths": ${listOf(paths)} }`;
    return `Add to the option "dependencies" of nx-impact in nx.json: ${entry}`;
  }
  const current = project.targets?.[task.target]?.inputs ?? IMPLIED_INPUTS;
  const inputs = [...current, ...paths.map((path) => `{workspaceRoot}/${path}`)];
  return `Set in the target "${task.target}" of ${task.project}: "inputs": ${listOf(inputs)}`;
}

function listOf(items: readonly unknown[]): string {
  return `[${items.map((item) => JSON.stringify(item)).join(', ')}]`;
}

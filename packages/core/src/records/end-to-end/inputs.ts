import type { Task } from '../../generated/task-graph';
import { fixedPartOf } from '../../generated/tasks';
import { matcher } from '../../globs/globs';
import { isSnapshot } from '../../languages/javascript/extensions';
import { isProse } from '../../languages/javascript/file-roles';
import { memoiseByValue } from '../../model/memoise';
import type { Project } from '../../model/workspace';
import { type Answers, isTestCode } from '../questions';

/** What a run leaves behind, where git is not told to ignore it. */
const RESULTS = /(^|\/)(test-results|test-output|playwright-report|blob-report)\//;
/** A spec reads its own, and so depends on no other's. */
const SCREENSHOT = /-snapshots\//;
/** The settings of editors, hooks and CI services. */
const OF_OTHER_TOOLS = /^\.[^/]+\//;

/**
 * The files that an end-to-end task may depend on: its Nx inputs in its own project and in `subjects`, and the files
 * of no project, since Nx has no edge to those. Other tests are left out.
 */
export function inputsOf(task: Task, subjects: ReadonlySet<Project>, { index, projects }: Answers): string[] {
  const { project, target } = task;
  const outputs = (target.outputs ?? [])
    .map(fixedPartOf)
    .filter((path) => path !== '.' && path !== project.root);
  const isOutput = (path: string): boolean =>
    RESULTS.test(path) || outputs.some((output) => `${path}/`.startsWith(`${output}/`));
  const matcherOf = memoiseByValue<readonly string[], (path: string) => boolean>(matcher);
  const filesets = target.inputs?.ofDependencies ?? [];
  const isTaken = (path: string, owner: Project): boolean =>
    filesets.length === 0 ||
    filesets.some((key) => matcherOf(owner.filesets?.[key] ?? ['**/*'])(path.slice(owner.root.length + 1)));

  return index.paths().filter((path) => {
    if (isTestCode(path) || isSnapshot(path) || SCREENSHOT.test(path) || isOutput(path)) return false;
    const owner = projects.projectOf(path);
    const isShared = !owner || owner.root === '.';
    if (isShared) return path.includes('/') ? !OF_OTHER_TOOLS.test(path) : !isProse(path);
    return owner.name === project.name || (subjects.has(owner) && isTaken(path, owner));
  });
}

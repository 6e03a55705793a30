import { SELECTION_INPUT } from '../wiring';
import type { Causes, TaskCauses } from './causes';
import type { NxView } from './nx-view';
import { variableOf, type Unhashed } from './plan-tasks';
import { taskName } from './task-id';

/** What Nx would leave out of each task's hash. A task with nothing of the kind shares its entries with full runs. */
export function unhashedCauses({ contents, tasks }: Causes, { isInput }: NxView): Unhashed[] {
  return tasks.flatMap(({ project, target, files }) => {
    const missing = files.filter((file) => file.startsWith('$') || !isInput({ project, target }, file));
    if (missing.length === 0) return [];
    return { project, target, contents: missing.map((file) => [file, contents[file]] as const) };
  });
}

/** Why the command must do without Nx's cache: a task depends on a changed file that nothing can add to its hash. */
export function reasonToSkipCache(tasks: readonly TaskCauses[], view: NxView): string | undefined {
  for (const task of tasks.filter((each) => !variableOf(each, view))) {
    const link = task.links.find(({ file }) => !view.isInput(task, file));
    if (link) {
      const cause = `${taskName(task)} depends on ${link.file}, which is not among its inputs`;
      return `Nx's cache is not used, because ${cause}. Add "${SELECTION_INPUT}" to them.`;
    }
  }
  return undefined;
}

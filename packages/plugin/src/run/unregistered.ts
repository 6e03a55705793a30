import type { Workspace } from '@nx-impact/core/model';
import { matcher } from '@nx-impact/core/globs';
import { ProjectGraph } from '@nx-impact/core/select';
import { reachedFrom, type Causes } from '../tasks/causes';
import { taskName } from '../tasks/task-id';

/** Whether `nx.json` lists the plugin, which then gives every project its targets. */
export function isRegistered({ projects }: Workspace): boolean {
  return projects.some(({ targets }) =>
    Object.values(targets).some(({ executor }) => executor?.startsWith('nx-impact:')),
  );
}

/** Without the plugin in `nx.json`, no hook adds to a task's hash the files that Nx does not connect with it. */
export function reasonToSkipCache({ tasks }: Causes, workspace: Workspace): string | undefined {
  if (isRegistered(workspace)) return undefined;
  const projects = new ProjectGraph(workspace.projects);
  for (const task of tasks) {
    const reached = reachedFrom(task.project, projects);
    const [project] = reached;
    const isInput = matcher(['nx.json', ...(project?.targets[task.target]?.workspaceInputs ?? [])]);
    const isKnown = (file: string) => {
      const owner = projects.projectOf(file);
      return isInput(file) || (owner !== undefined && reached.has(owner));
    };
    const link = task.links.find(({ file }) => !isKnown(file));
    if (link)
      return `Nx's cache is not used, because ${taskName(task)} depends on ${link.file}, which Nx does not know. Run "nx g nx-impact:init".`;
  }
  return undefined;
}

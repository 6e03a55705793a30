import { matcher } from '../globs/globs';
import type { Snapshot } from '../model/snapshot';
import type { Workspace } from '../model/workspace';
import type { ProjectGraph } from '../select/project-graph';
import { ChangedInputs } from '../select/task-inputs';
import {
  type GeneratorRequest,
  packageAt,
  packagePathsIn,
  type Regeneration,
  strayPackages,
} from './generator';
import { commandOf, readCommand } from './script';
import { changeOf, IN_NODE_MODULES, isBuild, isInert } from './tasks';

/**
 * The outputs that `isWanted` accepts, of the tasks that would now write them differently, whether or not a test waits
 * for them. Ordinary source counts only for a build, as most generators leave their inputs at the whole project.
 */
export async function changedOutputs(
  request: GeneratorRequest,
  projects: ProjectGraph,
  isWanted: (output: string) => boolean,
): Promise<Regeneration[]> {
  const { comparison, workspace, locked } = request;
  const inputs = new ChangedInputs(comparison, projects, locked);
  const regenerations: Regeneration[] = [];
  for (const project of workspace.projects) {
    for (const [name, target] of Object.entries(project.targets)) {
      const task = { project, name, target };
      const paths = (target.outputs ?? []).filter(isWanted);
      if (paths.length === 0 || isInert(task) || target.nonAtomizedTarget) continue;
      const change = await changeOf(task, inputs, projects, request);
      const cause = isBuild(task) ? change?.cause : change?.settings[0];
      if (!cause) continue;
      const isUnnamed = paths.some((path) => IN_NODE_MODULES.test(path));
      const packages = isUnnamed ? strayPackages(comparison.head, [project.root]) : [];
      regenerations.push({ cause, packages, paths });
    }
  }
  return regenerations;
}

/** The packages that the tasks which others wait for may write to, by what their commands and scripts name. */
export async function packagesNamedByTasks(snapshot: Snapshot, workspace: Workspace): Promise<string[]> {
  const tasks = workspace.projects.flatMap((project) =>
    Object.entries(project.targets).map(([name, target]) => ({ project, name, target })),
  );
  const isAwaited = matcher([
    ...new Set(tasks.flatMap(({ target }) => target.waitsFor ?? []).map(({ target }) => target)),
  ]);
  const paths: string[] = [];
  for (const task of tasks) {
    if (!isAwaited(task.name) || isInert(task) || task.target.nonAtomizedTarget) continue;
    // To follow a build's command would be to read all that it compiles.
    const follows = () => !isBuild(task);
    const script = await readCommand(snapshot, workspace, commandOf(task.target), task.project.root, follows);
    paths.push(...packagePathsIn(script.words, script.commands.join('\n')));
  }
  return paths.flatMap((path) => packageAt(path) ?? []);
}

// The Nx plugin. Every Nx command loads it, so it imports nothing heavy and leaves the analysis to child processes.
import type {
  CreateNodesContextV2,
  CreateNodesResultV2,
  CreateNodesV2,
  ProjectConfiguration,
} from '@nx/devkit';
import { declaredPaths, type RawOptions } from './declared-paths';
import { symbolNodes } from './graph-view/plain-graph';
import { projectRoots } from './project-roots';
import { projectSelectionInput, SELECTION_INPUT } from './wiring';

export { createDependencies } from './dependencies/create';
export { createMetadata } from './graph-view/project-details';
export { postTasksExecution, preTasksExecution } from './tasks/hooks';

export const name = 'nx-impact';

export const createNodes: CreateNodesV2<RawOptions> = ['**/{project,package}.json', inferProjects];
export const createNodesV2 = createNodes;

async function inferProjects(
  files: readonly string[],
  options: RawOptions | undefined,
  { workspaceRoot }: CreateNodesContextV2,
): Promise<CreateNodesResultV2> {
  const roots = await projectRoots(files, workspaceRoot);
  const nodes = Array.from(
    roots,
    ([root, file]) => [file, { projects: { [root]: additionsTo(root, options) } }] as const,
  );
  return [...nodes, ...(await symbolNodes(files, workspaceRoot))];
}

function additionsTo(root: string, options: RawOptions | undefined): Omit<ProjectConfiguration, 'root'> {
  // Both cover the whole workspace. They are on every project so that `nx affected` finds them, whatever changed.
  const target = (executor: string, description: string) => ({
    executor,
    cache: false,
    metadata: { description },
  });
  return {
    namedInputs: { [SELECTION_INPUT]: projectSelectionInput(root, declaredPaths(options, root)) },
    targets: {
      'impact-index': target('nx-impact:index', "Index the workspace's symbols."),
      'impact-gate': target('nx-impact:gate', 'Fail if the change increases coupling in the workspace.'),
    },
  };
}

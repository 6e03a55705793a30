// The Nx plugin. Every Nx command loads it, so it imports nothing heavy and leaves the analysis to child processes.
import type { CreateNodesResultV2, CreateNodesV2, ProjectConfiguration } from '@nx/devkit';
import { projectRoots } from './project-roots';
import { projectSelectionInput, SELECTION_INPUT } from './wiring';

export const name = 'nx-impact';

export const createNodes: CreateNodesV2 = [
  '**/{project,package}.json',
  async (files, _options, { workspaceRoot }): Promise<CreateNodesResultV2> => {
    const roots = await projectRoots(files, workspaceRoot);
    return Array.from(roots, ([root, file]) => [file, { projects: { [root]: additionsTo(root) } }]);
  },
];
export const createNodesV2 = createNodes;

function additionsTo(root: string): Omit<ProjectConfiguration, 'root'> {
  return { namedInputs: { [SELECTION_INPUT]: projectSelectionInput(root) } };
}

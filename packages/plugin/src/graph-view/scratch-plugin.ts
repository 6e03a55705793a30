// The only plugin of the scratch workspace in which Nx renders a view. It is copied there, so it imports nothing.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CreateDependencies, CreateNodesV2, RawProjectGraphDependency } from '@nx/devkit';
import type { SymbolProjects } from './symbol-projects';

const VIEW_FILE = 'symbols.json';

const read = (root: string): SymbolProjects => JSON.parse(readFileSync(join(root, VIEW_FILE), 'utf8'));

export const name = 'nx-impact';

const projectsOfView: CreateNodesV2[1] = (_files, _options, { workspaceRoot }) => {
  const projects = Object.values(read(workspaceRoot).nodes).map(({ name, data }) => [
    data.root,
    { ...data, name, projectType: 'library' },
  ]);
  return [[VIEW_FILE, { projects: Object.fromEntries(projects) }]];
};

export const createNodes: CreateNodesV2 = [VIEW_FILE, projectsOfView];
export const createNodesV2 = createNodes;

/** Nx keeps one edge to a target for each file, so every symbol has an empty file of its own. */
export const createDependencies: CreateDependencies = (_options, { workspaceRoot, fileMap }) =>
  Object.values(read(workspaceRoot).dependencies)
    .flat()
    .map((dependency) => {
      const sourceFile = fileMap.projectFileMap[dependency.source]![0]!.file;
      return { ...dependency, sourceFile } as RawProjectGraphDependency;
    });

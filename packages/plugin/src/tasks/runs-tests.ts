import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { NxJsonConfiguration, ProjectConfiguration, ProjectGraph } from '@nx/devkit';
import { mentionsTests } from '@nx-impact/runners/narrowing';
import { isNamedLikeTests } from '@nx-impact/runners/targets';
import { declaresPaths, type RawOptions } from '../declared-paths';
import { hashedVariable, isCached, ownInputs } from '../wiring';
import { requireInstalled } from './installed-nx';

/** The graph that Nx has just computed. @nx/devkit reads the same file, but takes a third of a command's time to load. */
export function readComputedGraph(root: string): ProjectGraph {
  const { workspaceDataDirectory } = requireInstalled(root)('nx/src/utils/cache-directory');
  return JSON.parse(readFileSync(join(workspaceDataDirectory, 'project-graph.json'), 'utf8'));
}

/** Whether a target of this name may be worth an analysis. Nx accepts a name that no project has, and an analysis does not. */
export function mayRunTests(
  name: string,
  graph: ProjectGraph,
  nxJson: NxJsonConfiguration,
  options: RawOptions | undefined,
): boolean {
  // A target that runs Cypress is never narrowed, but a declared path must still start it.
  const mayBeDeclared = declaresPaths(options) && isNamedLikeTests(name);
  const isCandidate = (project: ProjectConfiguration) => {
    const target = project.targets?.[name];
    if (!target) return false;
    if (mentionsTests(name) || mayBeDeclared) return true;
    if (target.metadata?.nonAtomizedTarget && target.metadata.technologies?.includes('playwright'))
      return true;
    if (isCached(nxJson, project, name))
      return hashedVariable(ownInputs(nxJson, project, name)) !== undefined;
    const definition = JSON.stringify([target.executor, target.options, target.metadata?.['scriptContent']]);
    return mentionsTests(definition) || definition.includes('@nx/playwright');
  };
  return Object.values(graph.nodes).some(({ data }) => isCandidate(data));
}

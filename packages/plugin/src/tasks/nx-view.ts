import type { NxJsonConfiguration, ProjectGraph } from '@nx/devkit';
import { projectFinder, type Workspace } from '@nx-impact/core/model';
import { hiddenFromNx, inputsOf, type FileQuestions, type InputTest } from './inputs';

/** Nx's own data about a workspace, with the questions that are often put to it. */
export interface NxView extends FileQuestions {
  readonly graph: ProjectGraph;
  readonly nxJson: NxJsonConfiguration;
  readonly isInput: InputTest;
}

export function viewOf(
  graph: ProjectGraph,
  nxJson: NxJsonConfiguration,
  { root, projects }: Workspace,
): NxView {
  const questions = { isHidden: hiddenFromNx(root), ownerOf: projectFinder(projects) };
  return { ...questions, graph, nxJson, isInput: inputsOf(graph, nxJson, questions) };
}

import { type Judgement, judgeTests, warmUp } from '@nx-impact/core/select';
import type { ChangeRange, Comparison, Selection, TestTarget, Workspace } from '@nx-impact/core/model';
import { compareRevisions, openSnapshot } from '@nx-impact/core/snapshot';
import { loadTestTargets } from '@nx-impact/runners/targets';
import { loadWorkspace } from '../workspace/load';
import { findWorkspaceRoot } from '../workspace/root';
import { refuseUnknownTargets } from '../workspace/target-names';
import { withoutWiring } from './before-wiring';

export interface AnalysisRequest {
  readonly cwd: string;
  readonly range: ChangeRange;
  /** The names of the targets. Without them, every test target. */
  readonly targets?: readonly string[] | undefined;
  /** Nx's view, where the caller has it already. */
  readonly workspace?: Workspace | undefined;
}

export interface Analysis {
  readonly workspace: Workspace;
  readonly comparison: Comparison;
  readonly targets: readonly TestTarget[];
  readonly selection: Selection;
}

/** From a range of revisions to the tests that can observe it. */
export async function analyse({
  cwd,
  range,
  targets: names,
  workspace: known,
}: AnalysisRequest): Promise<Analysis & Judgement> {
  const root = findWorkspaceRoot(cwd);
  // The worker takes longer to start than git does to answer.
  warmUp('.ts');
  const opening = openSnapshot(root);
  const loading = known ?? opening.then(loadWorkspace);
  // With a base given, git can read it while the working tree is listed.
  const defaultBase = range.base ? range.base : (await loading).defaultBase;
  const comparing = compareRevisions(root, range, defaultBase, opening);
  const [workingTree, workspace, comparison] = await Promise.all([opening, loading, comparing]);
  refuseUnknownTargets(workspace, names);
  const targets = await loadTestTargets(workspace, workingTree, names);
  const described = withoutWiring(workingTree, comparison.head, targets);
  return {
    workspace,
    comparison,
    targets,
    ...(await judgeTests({ comparison, workspace, targets, workingTree: described })),
  };
}

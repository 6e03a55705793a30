import { type Judgement, judgeTests, type RecordOptions, warmUp } from '@nx-impact/core/select';
import type { ChangeRange, Comparison, Snapshot, TestTarget, Workspace } from '@nx-impact/core/model';
import { compareRevisions, openSnapshot } from '@nx-impact/core/snapshot';
import { loadTestTargets } from '@nx-impact/runners/targets';
import { conditionsFinder } from '../records/conditions';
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
  /** False asks for the static answer. */
  readonly records?: boolean | undefined;
  /** The tests whose records are checked, even if those cannot change the decision. */
  readonly explains?: RecordOptions['explains'];
  /** The arguments of the tasks that a record has to name. */
  readonly args?: readonly string[] | undefined;
}

export interface Analysis extends Judgement {
  readonly workspace: Workspace;
  readonly comparison: Comparison;
  readonly targets: readonly TestTarget[];
  /** Missing where records were not asked. */
  readonly records?: RecordOptions | undefined;
}

/** From a range of revisions to the tests that can observe it. */
export async function analyse({
  cwd,
  range,
  targets: names,
  workspace: known,
  records: wantsRecords = true,
  args = [],
  explains,
}: AnalysisRequest): Promise<Analysis> {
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
  const records = wantsRecords ? recordOptions(workspace, workingTree, args, { explains }) : undefined;
  const request = { comparison, workspace, targets, records };
  return { ...request, ...(await judgeTests({ ...request, workingTree: described })) };
}

/** Undefined where the option `record` is false. */
export function recordOptions(
  workspace: Workspace,
  workingTree: Snapshot,
  args: readonly string[] = [],
  more: Omit<RecordOptions, 'conditionsOf'> = {},
): RecordOptions | undefined {
  if (!workspace.options.record) return undefined;
  return { ...more, conditionsOf: conditionsFinder(workspace, workingTree, () => args) };
}

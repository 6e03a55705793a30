import type { DecidedTest, Snapshot, TestTarget, Workspace } from '@nx-impact/core/model';
import { judgeTests } from '@nx-impact/core/select';
import { openSnapshot } from '@nx-impact/core/snapshot';
import { loadTestTargets } from '@nx-impact/runners/targets';
import { type Analysis, recordOptions } from '../analysis/analyse';
import { withConfiguration } from '../tasks/real-run';
import { taskName } from '../tasks/task-id';
import { loadWorkspace } from '../workspace/load';
import { findWorkspaceRoot } from '../workspace/root';
import { refuseUnknownTargets } from '../workspace/target-names';

/** The tests of the targets that record. One whose verdict comes from the type checker never has a record. */
export function recordableTests({ targets, decisions }: Analysis): DecidedTest[] {
  const typeTests = new Map<string, ReadonlySet<string>>();
  for (const target of targets) {
    if (target.kind !== 'narrowable' || !target.records) continue;
    typeTests.set(
      taskName(target),
      new Set(target.suites.flatMap(({ modules }) => modules?.typeTests ?? [])),
    );
  }
  return decisions.filter((test) => typeTests.get(taskName(test))?.has(test.file) === false);
}

/** Surveys the targets with these names, or all, as they would run in a configuration and with arguments. */
export async function surveyWorkspace(
  cwd: string,
  names: readonly string[] | undefined,
  { configuration, args }: { configuration?: string | undefined; args?: readonly string[] } = {},
): Promise<Analysis> {
  const workingTree = await openSnapshot(findWorkspaceRoot(cwd));
  const workspace = withConfiguration(await loadWorkspace(workingTree), configuration);
  refuseUnknownTargets(workspace, names);
  return surveyRecords(workspace, workingTree, await loadTestTargets(workspace, workingTree, names), args);
}

/** The analysis of no change, which tells what the records say about each test of the working tree. */
export async function surveyRecords(
  workspace: Workspace,
  workingTree: Snapshot,
  targets: readonly TestTarget[],
  args: readonly string[] = [],
): Promise<Analysis> {
  const comparison = { base: workingTree, head: workingTree, changes: [] };
  const records = recordOptions(workspace, workingTree, args, { explains: () => true });
  const request = { comparison, workspace, targets, records };
  return { ...request, ...(await judgeTests(request)) };
}

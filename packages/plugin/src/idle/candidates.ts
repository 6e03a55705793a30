// What the analysis knows about the targets that have no selected test. `plan-ends.ts` adds what Nx knows.
import { ProjectGraph } from '@nx-impact/core/select';
import type { Analysis } from '../analysis/analyse';
import { unlistedFiles, withUnlistedTests } from '../run/unlisted-tests';
import type { RunTarget } from '../tasks/run-targets';
import { includes, taskName } from '../tasks/task-id';
import { reportKey } from './report-key';

const RUNNERS = ['jest', 'vitest'];

/** The targets, with `idle` set on those of the started ones whose runner has nothing to do. */
export async function withIdleMarked(
  targets: readonly RunTarget[],
  analysis: Analysis,
  isStarted: (target: RunTarget) => boolean,
): Promise<RunTarget[]> {
  const hasNoWork = (verdict: RunTarget) =>
    verdict.selected.length === 0 && verdict.skipped.length > 0 && isStarted(verdict);
  if (!targets.some(hasNoWork)) return [...targets];
  const { head } = analysis.comparison;
  const unlisted = await unlistedFiles(head);
  const described = new Map(analysis.targets.map((target) => [taskName(target), target]));
  const projects = new ProjectGraph(analysis.workspace.projects);
  const tree = { root: head.root, files: head.files, unlisted, projects };
  const idlenessOf = (verdict: RunTarget): RunTarget['idle'] => {
    const target = described.get(taskName(verdict));
    if (!hasNoWork(verdict)) return undefined;
    if (target?.kind !== 'narrowable' || target.through || !RUNNERS.includes(target.runner)) return undefined;
    const folders = target.suites.flatMap(({ testFolders = ['.'], coverageFolders = [] }) => [
      ...testFolders,
      ...coverageFolders,
    ]);
    if (!verdict.enforcesCoverage && !verdict.writesReports) return { folders };
    const runOf = (test: string) => {
      const held = verdict.elsewhere?.includes(test) ? undefined : verdict.records?.held[test];
      return held?.coverage && held.proviso.salt;
    };
    const key = reportKey(target, runOf, tree);
    return key === undefined ? undefined : { folders, reportKey: key };
  };

  const marked = targets.map((target) => ({ ...target, idle: idlenessOf(target) }));
  const candidates = marked.filter(({ idle }) => idle);
  const busy = await withUnlistedTests(candidates, analysis, unlisted);
  return marked.map((target) => (includes(busy, target) ? { ...target, idle: undefined } : target));
}

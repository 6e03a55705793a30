import { languages } from '../languages/registry';
import type { SelectResult } from '../model/language';
import type { UntrackedChanges } from '../model/packages';
import type { Reason } from '../model/selection';
import type { Comparison } from '../model/snapshot';
import type { NarrowableTarget, Suite } from '../model/test-target';
import type { Project, Workspace } from '../model/workspace';

/** One suite of one target. */
export interface SuiteRun {
  readonly project: Project;
  readonly target: NarrowableTarget;
  readonly suite: Suite;
  /** Why all its tests run. Its language is then not asked, unless a record may spare some of them. */
  readonly whole: Reason | undefined;
}

/** What one language found. The result speaks of a suite by its place in `runs`. */
export interface Finding {
  readonly runs: readonly SuiteRun[];
  readonly result: SelectResult;
}

/** Has each language analyse its suites. Imports say nothing of what an end-to-end test observes. */
export async function askLanguages(
  all: readonly SuiteRun[],
  comparison: Comparison,
  workspace: Workspace,
  untracked: UntrackedChanges,
): Promise<Finding[]> {
  if (comparison.changes.length === 0 && !untracked.packages.any) return [];
  const findings: Finding[] = [];
  for (const language of languages) {
    const runs = all.filter(
      ({ target, suite }) => target.language === language.name && suite.tests.length > 0 && !suite.endToEnd,
    );
    if (runs.length === 0) continue;
    if (!language.select) throw new Error(`A runner names ${language.name}, which selects no tests.`);
    findings.push({
      runs,
      result: await language.select({ comparison, workspace, suites: runs }, untracked),
    });
  }
  return findings;
}

/** For each suite, the tests that can observe the change, with the reasons. */
export function observersIn(findings: readonly Finding[]): Map<SuiteRun, ReadonlyMap<string, Reason>> {
  return new Map(
    findings.flatMap(({ runs, result }) =>
      runs.map((run, index) => [run, result.observers[index] ?? new Map()] as const),
    ),
  );
}

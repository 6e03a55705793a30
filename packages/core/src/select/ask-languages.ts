import { languages } from '../languages/registry';
import type { UntrackedChanges } from '../model/packages';
import type { Reason } from '../model/selection';
import type { Comparison } from '../model/snapshot';
import type { NarrowableTarget, Suite } from '../model/test-target';
import type { Project, Workspace } from '../model/workspace';
import { chooseWitnesses } from './witnesses';

/** One suite of one target. */
export interface SuiteRun {
  readonly project: Project;
  readonly target: NarrowableTarget;
  readonly suite: Suite;
  /** Why all its tests run. Its language is then not asked. */
  readonly whole: Reason | undefined;
}

export interface Findings {
  /** For each suite, the tests that can observe the change, with the reasons. */
  readonly observers: ReadonlyMap<SuiteRun, ReadonlyMap<string, Reason>>;
  readonly witnesses: ReadonlyMap<SuiteRun, ReadonlyMap<string, Reason>>;
  readonly changedSymbols: readonly string[];
  readonly warnings: readonly string[];
}

/** Has each language analyse its suites, and chooses the witnesses among the tests that load a changed file. */
export async function askLanguages(
  runs: readonly SuiteRun[],
  comparison: Comparison,
  workspace: Workspace,
  untracked: UntrackedChanges,
): Promise<Findings> {
  const observers = new Map<SuiteRun, ReadonlyMap<string, Reason>>();
  const witnesses = new Map<SuiteRun, Map<string, Reason>>();
  const changedSymbols = new Set<string>();
  const warnings: string[] = [];
  const hasChanges = comparison.changes.length > 0 || untracked.packages.any;
  const open = runs.filter(({ suite, whole }) => hasChanges && !whole && suite.tests.length > 0);

  for (const language of languages) {
    const suites = open.filter(({ target }) => target.language === language.name);
    if (suites.length === 0) continue;
    if (!language.select) throw new Error(`A runner names ${language.name}, which selects no tests.`);
    const result = await language.select({ comparison, workspace, suites }, untracked);
    suites.forEach((run, index) => observers.set(run, result.observers[index] ?? new Map()));
    for (const symbol of result.changedSymbols) changedSymbols.add(symbol);
    warnings.push(...result.warnings);

    const chosen = chooseWitnesses(
      result.loadings,
      ({ suite, test }) => result.observers[suite]?.has(test) === true,
    );
    for (const { loader, reason } of chosen) {
      const run = suites[loader.suite];
      if (run) witnesses.set(run, (witnesses.get(run) ?? new Map()).set(loader.test, reason));
    }
  }
  return { observers, witnesses, changedSymbols: [...changedSymbols].sort(), warnings };
}

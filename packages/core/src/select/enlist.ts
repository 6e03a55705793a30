import type { Loading } from '../model/loading';
import type { Reason } from '../model/selection';
import type { Finding, SuiteRun } from './ask-languages';
import { chooseWitnesses } from './witnesses';

/** What each test can do for a changed file that has to be loaded or checked. */
export interface Roster {
  runsAnyway(run: SuiteRun, test: string): boolean;
  mayBeChosen(run: SuiteRun, test: string, file?: string): boolean;
  /** Whether a record shows that it gets to a file which the static model says only that it may load. */
  surelyLoads?(run: SuiteRun, test: string, file: string): boolean;
  /** Whether it has passed with the file as it is now. With no file: with all the types that it compiles. */
  hasPassedWith(run: SuiteRun, test: string, file?: string): boolean;
}

/** For each suite, the tests that run only to check types or as witnesses. */
export function enlist(findings: readonly Finding[], roster: Roster): Map<SuiteRun, Map<string, Reason>> {
  const enlisted = new Map<SuiteRun, Map<string, Reason>>();
  for (const { runs, result } of findings) {
    runs.forEach((run, index) => {
      const { tests } = run.suite;
      const serving = tests.filter((test) => roster.runsAnyway(run, test) || roster.hasPassedWith(run, test));
      const candidates = tests.filter((test) => roster.mayBeChosen(run, test));
      enlisted.set(run, new Map(result.checkers?.(index, { serving, candidates })));
    });

    const serves = ({ file, loader: { suite, test } }: Loading): boolean => {
      const run = runs[suite];
      if (!run) return false;
      return (
        roster.runsAnyway(run, test) || enlisted.get(run)?.has(test) || roster.hasPassedWith(run, test, file)
      );
    };
    const isOnOffer = (loading: Loading): boolean => {
      const { file, certain, loader } = loading;
      const run = runs[loader.suite];
      return (
        serves(loading) ||
        (run !== undefined && roster.mayBeChosen(run, loader.test, certain ? undefined : file))
      );
    };
    const loadings = result.loadings.map((loading) => {
      const run = loading.certain ? undefined : runs[loading.loader.suite];
      return run && roster.surelyLoads?.(run, loading.loader.test, loading.file)
        ? { ...loading, certain: true }
        : loading;
    });
    for (const { loader, reason } of chooseWitnesses(loadings.filter(isOnOffer), serves)) {
      const run = runs[loader.suite];
      if (run) enlisted.get(run)?.set(loader.test, reason);
    }
  }
  return enlisted;
}

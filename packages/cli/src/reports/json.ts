import { inertJson } from './inert';
import { testCounts, type Review } from './review';

export function jsonReport({ base, head, verdict, selection, saving, unrun, verified }: Review): string {
  const tests = selection && {
    total: testCounts(selection).total,
    selected: selection.tests,
    wholeTargets: selection.wholeTargets,
    warnings: selection.warnings,
    ...saving,
  };
  return inertJson({
    schemaVersion: 1,
    base: base ?? null,
    head: head ?? null,
    ...verdict,
    tests,
    unrunFunctions: unrun,
    functions: verified,
  });
}

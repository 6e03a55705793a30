import type { Reason } from '../../../model/selection';
import type { Suite } from '../../../model/test-target';

/**
 * Under a runner that checks each file as it compiles it, adds tests until every file whose check may have changed
 * is compiled by one. `dirty` says why a file's check may have, and `loadersOf` which tests may load a file.
 */
export function coverChecks(
  suite: Suite,
  selected: Map<string, Reason>,
  dirty: ReadonlyMap<string, Reason>,
  surelyLoadedBy: (test: string) => Iterable<string>,
  loadersOf: (file: string) => readonly string[],
): void {
  const uncovered = new Map(dirty);
  const inOrder = [...selected.keys(), ...suite.tests.filter((test) => !selected.has(test))];
  for (const test of inOrder) {
    if (uncovered.size === 0) return;
    for (const file of surelyLoadedBy(test)) {
      const reason = uncovered.get(file);
      if (reason && !selected.has(test)) selected.set(test, compiling(test, file, reason));
      uncovered.delete(file);
    }
  }
  // No test is sure to load these, so each that may has to run.
  for (const [file, reason] of uncovered) {
    for (const test of loadersOf(file))
      if (!selected.has(test)) selected.set(test, compiling(test, file, reason));
  }
}

function compiling(test: string, file: string, reason: Reason): Reason {
  const step = { file: test, line: 1, note: `compiles ${file}` };
  return { ...reason, kind: 'types', chain: test === file ? reason.chain : [...reason.chain, step] };
}

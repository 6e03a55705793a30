import type { CheckerChoice } from '../../../model/language';
import type { Reason } from '../../../model/selection';

/**
 * Under a runner that checks each file as it compiles it: the further tests that it takes to compile every file whose
 * check may have changed. `dirty` says why a file's check may have, and `loadersOf` which tests may load a file.
 */
export function typeCheckers(
  { serving, candidates }: CheckerChoice,
  dirty: ReadonlyMap<string, Reason>,
  surelyLoadedBy: (test: string) => Iterable<string>,
  loadersOf: (file: string) => readonly string[],
): Map<string, Reason> {
  const checkers = new Map<string, Reason>();
  const serves = new Set(serving);
  const free = new Set(candidates.filter((test) => !serves.has(test)));
  const enlist = (test: string, file: string, reason: Reason): void => {
    if (free.has(test) && !checkers.has(test)) checkers.set(test, compiling(test, file, reason));
  };
  const uncovered = new Map(dirty);
  for (const test of [...serves, ...free]) {
    if (uncovered.size === 0) break;
    for (const file of surelyLoadedBy(test)) {
      const reason = uncovered.get(file);
      if (reason) enlist(test, file, reason);
      uncovered.delete(file);
    }
  }
  // No test is sure to load these, so each that may has to run.
  for (const [file, reason] of uncovered) {
    for (const test of loadersOf(file)) enlist(test, file, reason);
  }
  return checkers;
}

function compiling(test: string, file: string, reason: Reason): Reason {
  const step = { file: test, line: 1, note: `compiles ${file}` };
  return { ...reason, kind: 'types', chain: test === file ? reason.chain : [...reason.chain, step] };
}

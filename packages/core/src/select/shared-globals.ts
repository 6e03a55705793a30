import { isTest } from '../languages/javascript/extensions';
import type { Reason } from '../model/selection';
import type { FileChange } from '../model/snapshot';
import type { Suite } from '../model/test-target';
import type { ProjectGraph } from './project-graph';

/**
 * Where test files share a global scope, one that behaves differently may leave something behind for any other, or
 * meet what another left. So they run together, and are skipped only if none of them can observe the change.
 * `suites` are those of one target, and `reasonOf` says why a test of it runs in any case.
 */
export function sharers(
  suites: readonly Suite[],
  reasonOf: (test: string) => Reason | undefined,
  changes: readonly FileChange[],
  projects: ProjectGraph,
): Map<string, Reason> {
  const sharing = suites.filter(({ sharesGlobals }) => sharesGlobals);
  const setting = sharing[0]?.sharesGlobals;
  if (!setting) return new Map();
  // A type test is judged by the type checker, in another process.
  const typeTests = new Set(sharing.flatMap(({ modules }) => modules?.typeTests ?? []));
  const tests = sharing.flatMap((suite) => suite.tests).filter((test) => !typeTests.has(test));
  const owners = new Set(tests.map(projects.projectOf));
  const ownChanges = changes.filter(({ path }) => owners.has(projects.projectOf(path)));
  const reason = runningSharer(tests, reasonOf, setting) ?? removedSharer(ownChanges, setting);
  return new Map(reason ? tests.map((test) => [test, reason]) : []);
}

function runningSharer(
  tests: readonly string[],
  reasonOf: (test: string) => Reason | undefined,
  setting: string,
): Reason | undefined {
  const running = tests.find((test) => reasonOf(test));
  if (running === undefined) return undefined;
  return {
    kind: 'widened',
    message: `shares its global scope with ${running}, through ${setting}`,
    chain: reasonOf(running)?.chain ?? [],
  };
}

/** The runner describes only the head, so any test that has gone from the project may have been one of them. */
function removedSharer(changes: readonly FileChange[], setting: string): Reason | undefined {
  const gone = changes.find(({ kind, path }) => kind === 'removed' && isTest(path));
  if (!gone) return undefined;
  return {
    kind: 'widened',
    message: `may have shared its global scope with ${gone.path}, through ${setting}`,
    chain: [{ file: gone.path, note: 'removed' }],
  };
}

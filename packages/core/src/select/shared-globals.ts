import { isTest } from '../languages/javascript/extensions';
import type { Reason } from '../model/selection';
import type { FileChange } from '../model/snapshot';
import type { Suite } from '../model/test-target';
import type { ProjectGraph } from './project-graph';

/**
 * Where test files share a global scope, one that behaves differently may leave something behind for any other, or
 * meet what another left. So they run together, and are skipped only if none of them can observe the change.
 * `suites` are those of one target, and `reasons` gains the files that run for this reason.
 */
export function selectSharers(
  suites: readonly Suite[],
  reasons: Map<string, Reason | undefined>,
  changes: readonly FileChange[],
  projects: ProjectGraph,
): void {
  const sharing = suites.filter(({ sharesGlobals }) => sharesGlobals);
  const setting = sharing[0]?.sharesGlobals;
  if (!setting) return;
  // A type test is judged by the type checker, in another process.
  const typeTests = new Set(sharing.flatMap(({ modules }) => modules?.typeTests ?? []));
  const sharers = sharing.flatMap(({ tests }) => tests).filter((test) => !typeTests.has(test));
  const owners = new Set(sharers.map(projects.projectOf));
  const ownChanges = changes.filter(({ path }) => owners.has(projects.projectOf(path)));
  const reason = reasonToRun(sharers, reasons, setting) ?? removedSharer(ownChanges, setting);
  for (const test of sharers) reasons.set(test, reasons.get(test) ?? reason);
}

function reasonToRun(
  sharers: readonly string[],
  reasons: ReadonlyMap<string, Reason | undefined>,
  setting: string,
): Reason | undefined {
  const selected = sharers.find((test) => reasons.get(test));
  if (selected === undefined) return undefined;
  return {
    kind: 'widened',
    message: `shares its global scope with ${selected}, through ${setting}`,
    chain: reasons.get(selected)?.chain ?? [],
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

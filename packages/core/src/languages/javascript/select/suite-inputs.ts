import { posix } from 'node:path';
import type { Reason } from '../../../model/selection';
import type { Project } from '../../../model/workspace';
import { isSnapshotOf } from '../dependencies/snapshots';
import { COMPILER_HELPERS, type ResolvedSuite } from '../dependencies/tools';
import { isSnapshot } from '../extensions';
import type { Changes } from './changes';
import type { Cause } from './explain';
import { doubtCause, straySnapshot } from './suite-doubts';

/** The tests that a change selects without going through their code: by their runner, or their snapshots. */
export function observersOfInputs(
  project: Project,
  suite: ResolvedSuite,
  changes: Changes,
): Map<string, Reason> {
  const whole = runnerCause(project, suite, changes) ?? doubtCause(project, suite, changes);
  const stray = straySnapshot(suite, changes);
  const selected = new Map<string, Reason>();
  const add = (test: string, { kind, message, step }: Cause): void =>
    void selected.set(test, { kind, message, chain: [step] });
  const snapshots = [...changes.byPath.keys()].filter(isSnapshot);
  const owned = new Set(suite.tests.map((test) => posix.basename(test)));
  for (const test of suite.tests) {
    const snapshot = snapshots.find((path) => isSnapshotOf(path, test, owned, changes.comparison.head));
    if (changes.byPath.has(test))
      add(test, { kind: 'test-changed', message: 'has changed', step: changes.stepOf(test) });
    else if (whole) add(test, whole);
    else if (snapshot)
      add(test, { kind: 'reads', message: `has the snapshot ${snapshot}`, step: changes.stepOf(snapshot) });
    else if (stray)
      add(test, { kind: 'widened', message: `may have the snapshot ${stray}`, step: changes.stepOf(stray) });
  }
  return selected;
}

function runnerCause(project: Project, suite: ResolvedSuite, changes: Changes): Cause | undefined {
  const manifest = changes.manifests.runnerOf(project.root, suite.cwd);
  if (manifest)
    return {
      kind: 'runner-config',
      message: `runs under settings in ${manifest}`,
      step: changes.stepOf(manifest),
    };
  for (const name of [...suite.packages, ...COMPILER_HELPERS]) {
    const cause = changes.packageCause(posix.join(project.root, 'package.json'), name);
    if (cause) return { ...cause, message: `has a runner that ${cause.message}` };
  }
  const source = suite.toolSources?.map((subject) => changes.causeOf(subject)).find(Boolean);
  return source && { ...source, message: `has a runner that ${source.message}` };
}

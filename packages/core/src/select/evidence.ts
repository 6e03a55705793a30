import type { Reason } from '../model/selection';
import type { FileChange } from '../model/snapshot';
import type { SuiteRun } from './ask-languages';
import { decide, type Evidence } from './decide';
import type { Declarations } from './declared';
import type { ProjectGraph } from './project-graph';
import { sharers } from './shared-globals';

type BySuite = ReadonlyMap<SuiteRun, ReadonlyMap<string, Reason>>;

export interface Sources {
  readonly observers: BySuite;
  readonly witnesses: BySuite;
  readonly declarations: Declarations;
  readonly changes: readonly FileChange[];
  readonly projects: ProjectGraph;
  readonly changed: Evidence['changed'];
}

/** What the records of one target add. */
export interface RecordEvidence {
  of(test: string): Pick<Evidence, 'record' | 'observed'>;
  /** Of the files that share a global scope, those that have to run if any does. Undefined stands for all of them. */
  readonly company: ReadonlySet<string> | undefined;
}

/** Gathers the evidence for each test file of one target. A file may be in several of its suites. */
export function evidenceFor(
  runs: readonly SuiteRun[],
  sources: Sources,
  records?: RecordEvidence,
): Map<string, Evidence> {
  const { observers, witnesses, declarations, changes, projects, changed } = sources;
  const evidence = new Map<string, Evidence>();
  for (const run of runs) {
    const message = run.suite.endToEnd?.unrecordable;
    const unrecorded = run.whole && message ? { ...run.whole, message } : undefined;
    for (const test of run.suite.tests) {
      const earlier = evidence.get(test);
      evidence.set(test, {
        pinned: declarations.pinning(test),
        witness: earlier?.witness ?? witnesses.get(run)?.get(test),
        unrecorded: earlier?.unrecorded ?? unrecorded,
        whole: earlier?.whole ?? run.whole,
        observes: earlier?.observes ?? observers.get(run)?.get(test),
        declared: declarations.ofTest(test),
        ...records?.of(test),
        changed,
      });
    }
  }
  const company = records?.company;
  if (company?.size === 0) return evidence;

  const ownReasonOf = (test: string) => {
    const decision = decide(evidence.get(test) ?? { changed });
    return decision.runs ? decision.reason : undefined;
  };
  const suites = runs.map(({ suite }) => suite);
  for (const [test, shares] of sharers(suites, ownReasonOf, changes, projects)) {
    if (!company || company.has(test)) evidence.set(test, { ...evidence.get(test), changed, shares });
  }
  return evidence;
}

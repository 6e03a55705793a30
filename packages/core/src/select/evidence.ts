import type { FileChange } from '../model/snapshot';
import type { Findings, SuiteRun } from './ask-languages';
import { decide, type Evidence } from './decide';
import type { Declarations } from './declared';
import type { ProjectGraph } from './project-graph';
import { sharers } from './shared-globals';

export interface Sources {
  readonly findings: Findings;
  readonly declarations: Declarations;
  readonly changes: readonly FileChange[];
  readonly projects: ProjectGraph;
  readonly changed: Evidence['changed'];
}

/** Gathers the evidence for each test file of one target. A file may be in several of its suites. */
export function evidenceFor(runs: readonly SuiteRun[], sources: Sources): Map<string, Evidence> {
  const { findings, declarations, changes, projects, changed } = sources;
  const evidence = new Map<string, Evidence>();
  for (const run of runs) {
    for (const test of run.suite.tests) {
      const earlier = evidence.get(test);
      evidence.set(test, {
        whole: earlier?.whole ?? run.whole,
        observes: earlier?.observes ?? findings.observers.get(run)?.get(test),
        witness: earlier?.witness ?? findings.witnesses.get(run)?.get(test),
        declared: declarations.ofTest(test),
        changed,
      });
    }
  }

  const ownReasonOf = (test: string) => {
    const decision = decide(evidence.get(test) ?? { changed });
    return decision.runs ? decision.reason : undefined;
  };
  const suites = runs.map(({ suite }) => suite);
  for (const [test, shares] of sharers(suites, ownReasonOf, changes, projects)) {
    evidence.set(test, { ...evidence.get(test), changed, shares });
  }
  return evidence;
}

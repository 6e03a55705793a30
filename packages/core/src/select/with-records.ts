import { type NarrowableTarget, servingTests } from '../model/test-target';
import { askLanguages, type Finding, type SuiteRun } from './ask-languages';
import { askRecords, type RecordsInquiry, type TargetRecords } from './ask-records';
import { decide, type Evidence } from './decide';
import { buildWitnesses } from './end-to-end';
import { enlist } from './enlist';
import { evidenceFor, type Sources } from './evidence';

/** One target, with all that is known of its tests. */
export interface Weighed {
  readonly target: NarrowableTarget;
  readonly runs: readonly SuiteRun[];
  readonly evidence: ReadonlyMap<string, Evidence>;
  readonly records?: TargetRecords['part'] & { readonly skippedWithout: readonly string[] };
}

/** Adds the records to the static evidence. A test that a record spares is no witness, so those are chosen anew. */
export async function withRecords(
  statically: readonly Weighed[],
  findings: readonly Finding[],
  sources: Sources,
  inquiry: RecordsInquiry,
): Promise<Weighed[]> {
  const { options, comparison, workspace, untracked } = inquiry;
  const recordsOf = askRecords(inquiry);
  const known = new Map<
    NarrowableTarget,
    Weighed & { predicted: ReadonlySet<string>; asked: TargetRecords }
  >();
  for (const weighed of statically) {
    const { target, runs, evidence } = weighed;
    const predicted = new Set([...evidence].flatMap(([test, each]) => (decide(each).runs ? [test] : [])));
    const isAffected =
      predicted.size > 0 || runs.some(({ project }) => sources.declarations.changeIn(project));
    known.set(target, {
      ...weighed,
      predicted,
      asked: await recordsOf(target.recordedAs ?? target, predicted, isAffected),
    });
  }

  const ownEvidence = new Map(
    Array.from(known, ([target, { runs, asked }]) => {
      // Sharing is left out here: it follows from the witnesses, and never replaces one.
      const alone = { of: asked.of, company: new Set<string>() };
      return [target, evidenceFor(runs, { ...sources, witnesses: new Map() }, alone)] as const;
    }),
  );
  const isOwn = ({ target }: SuiteRun, file: string): boolean =>
    options.isOwn?.({ project: target.project, target: target.target, file }) ?? true;
  const askedOf = ({ target }: SuiteRun): TargetRecords | undefined => known.get(target)?.asked;
  const spared = statically
    .flatMap(({ runs }) => runs)
    .filter((run) => run.whole && run.suite.tests.some((test) => askedOf(run)?.holds(test)));
  const witnesses = enlist([...findings, ...(await askLanguages(spared, comparison, workspace, untracked))], {
    runsAnyway(run, test) {
      const evidence = ownEvidence.get(run.target)?.get(test);
      return evidence !== undefined && isOwn(run, test) && decide(evidence).runs;
    },
    // Only a test that runs without records is chosen, so that every shard knows who is responsible for a file.
    mayBeChosen: (run, test, file) =>
      isOwn(run, test) &&
      known.get(run.target)?.predicted.has(test) === true &&
      !(file && askedOf(run)?.neverLoads(test, file)),
    surelyLoads: (run, test, file) => askedOf(run)?.surelyLoads(test, file) === true,
    hasPassedWith: (run, test, file) => askedOf(run)?.hasPassedWith(test, file) === true,
  });

  for (const [target, { runs, predicted, asked }] of known) {
    const [run] = runs;
    if (!run || !asked.builds) continue;
    const own = [...(ownEvidence.get(target) ?? [])].filter(([test]) => isOwn(run, test));
    const timeOf = (test: string): number => asked.part.milliseconds[test] ?? 0;
    // A setup file is the last choice, as it runs only along with a spec that needs it.
    const setup = new Set(servingTests(runs.map(({ suite }) => suite)));
    const chosen = buildWitnesses(comparison.changes, {
      ...asked.builds,
      hasPassedWith: asked.hasPassedWith,
      running: own.filter(([, evidence]) => decide(evidence).runs).map(([test]) => test),
      spared: own
        .filter(([test, evidence]) => predicted.has(test) && !decide(evidence).runs)
        .map(([test]) => test)
        .sort((a, b) => Number(setup.has(a)) - Number(setup.has(b)) || timeOf(a) - timeOf(b)),
    });
    for (const each of runs) witnesses.set(each, chosen);
  }

  return Array.from(known.values(), ({ target, runs, evidence: before, predicted, asked }) => {
    const evidence = evidenceFor(runs, { ...sources, witnesses }, asked);
    const runsOnlyUnrecorded = (each: Evidence): boolean =>
      each.unrecorded !== undefined && !decide({ ...each, unrecorded: undefined }).runs;
    const records = {
      ...asked.part,
      skippedWithout: [...before.keys()].filter((test) => !predicted.has(test)).sort(),
      passedWhereRecorded: [...evidence].flatMap(([test, each]) => (runsOnlyUnrecorded(each) ? test : [])),
    };
    return { target, runs, evidence, records };
  });
}

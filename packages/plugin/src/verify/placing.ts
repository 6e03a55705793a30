import {
  projectFinder,
  type NarrowableTarget,
  type SelectedTest,
  type Snapshot,
  type TargetId,
} from '@nx-impact/core/model';
import type { ChangedFunction, Reach } from '@nx-impact/core/verify';
import { benchOf, canHost, type Bench } from '@nx-impact/runners/verify';
import type { Analysis } from '../analysis/analyse';

export interface PlacedTest {
  readonly file: string;
  readonly bench: Bench;
  /** Its code leads to the function itself, and not only to its file. */
  readonly leadsToIt: boolean;
}

/** A changed function, with the target that loads it and the tests that may call it, the nearest first. */
export interface Placed extends ChangedFunction {
  readonly bench: Bench | undefined;
  readonly tests: readonly PlacedTest[];
}

export function place(
  candidates: readonly ChangedFunction[],
  analysis: Analysis,
  reach: Reach,
  workingTree: Snapshot,
): Placed[] {
  const { workspace, selection } = analysis;
  const projectOf = projectFinder(workspace.projects);
  const narrowable = analysis.targets.filter((target) => target.kind === 'narrowable').filter(canHost);
  const targetOf = (id: TargetId) =>
    narrowable.find(({ project, target }) => project === id.project && target === id.target);
  const benches = new Map<string, Bench | undefined>();
  /** Functions that share a suite share a bench, and with it their processes. */
  const benchFor = (target: NarrowableTarget, near: string) => {
    const key = [
      target.project,
      target.target,
      target.suites.findIndex(({ tests }) => tests.includes(near)),
    ].join('\0');
    if (!benches.has(key)) benches.set(key, benchOf(target, near, workspace, workingTree));
    return benches.get(key);
  };
  const selected = new Map(
    selection.tests
      .filter(targetOf)
      .toReversed()
      .map((test) => [test.file, test]),
  );

  return candidates.map((changed) => {
    const { id, file, language, versions } = changed;
    const project = projectOf(file)?.name;
    const users = reach
      .filesUsing([id, `${file}#${versions.new.name.split('.')[0]}`])
      .flatMap((user) => selected.get(user) ?? []);
    // The selection also follows what the graph does not, such as a load by a computed name.
    const isExplainedByIt = ({ reason }: SelectedTest) => reason.chain.some((step) => step.file === file);
    const reaching = [...new Set([...users, ...[...selected.values()].filter(isExplainedByIt)])];
    const tests = reaching.flatMap((test) => {
      const target = targetOf(test);
      const isRun =
        target?.language === language &&
        !target.suites.some(({ modules }) => modules?.typeTests.includes(test.file));
      const bench = isRun ? benchFor(target, test.file) : undefined;
      return bench ? { file: test.file, bench, leadsToIt: users.includes(test) } : [];
    });

    // A project without tests is compiled as one that uses it would be, or else as any other is.
    const closeness = (target: NarrowableTarget) =>
      [
        target.project === project,
        workspace.projects.some(
          ({ name, dependencies }) => name === target.project && dependencies.includes(project ?? ''),
        ),
        target.suites.some((suite) => suite.tests.length > 0),
        /^test$|unit/.test(target.target),
      ].reduce((score, holds) => 2 * score + Number(holds), 0);
    const usable = narrowable.filter(
      (target) => target.language === language && (language !== 'python' || target.project === project),
    );
    const [nearest] = usable.sort((one, other) => closeness(other) - closeness(one));
    const isOfNearest = ({ bench }: PlacedTest) =>
      bench.request.project === nearest?.project && bench.request.target === nearest.target;
    const firstTest = nearest?.suites.flatMap((suite) => suite.tests)[0];
    const bench = tests.find(isOfNearest)?.bench ?? (nearest && benchFor(nearest, firstTest ?? file));
    return { ...changed, bench, tests };
  });
}

// JUnit and JSON reports list each skipped file as one skipped test, whose name says why.
import { relative, sep } from 'node:path';
import type { Claim } from '../../narrowing/claim';
import { reasonToSkip } from '../../narrowing/skips';
import type { TestConfig } from '../api';
import { nameOf, pathOf, projectOf, type Specification, type Vitest } from './running';

const REPORTERS = /^(junit|json|JUnitReporter|JsonReporter)$/;
/** Nx's executor adds the last, to learn the result. */
const WRITING_NO_FILE =
  /^(default|basic|verbose|dot|tree|agent|minimal|tap|tap-flat|hanging-process|github-actions|NxReporter)$/;

/** Its settings hold a name, a name with options, or an object. Any reporter that is not known may write a file. */
export function writesTestReport({ config }: { readonly config: TestConfig }): boolean {
  return (config.reporters ?? []).some((entry) => !WRITING_NO_FILE.test(reporterName([entry].flat()[0])));
}

/** `skipped` is read when the run has ended. No other reporter is told, so that the summary counts what really ran. */
export function listSkippedInReports(
  vitest: Vitest,
  claim: Claim,
  skipped: ReadonlySet<Specification>,
): void {
  const standIns = () => Array.from(skipped, (file) => standInFor(file, claim));
  for (const reporter of (vitest.reporters ?? []).filter((each) => REPORTERS.test(reporterName(each)))) {
    addToFirstArgument(reporter, 'onFinished', standIns);
    addToFirstArgument(reporter, 'onTestRunEnd', () => standIns().map((task) => ({ task })));
  }
}

function reporterName(reporter: unknown): string {
  return typeof reporter === 'string' ? reporter : String(reporter?.constructor?.name);
}

function addToFirstArgument(reporter: object, method: string, more: () => object[]): void {
  const original: unknown = Reflect.get(reporter, method);
  if (typeof original !== 'function') return;
  Reflect.set(reporter, method, (files: object[], ...rest: unknown[]) =>
    original.call(reporter, [...files, ...more()], ...rest),
  );
}

function standInFor(specification: Specification, { root, task }: Claim): object {
  const project = projectOf(specification);
  const filepath = pathOf(specification).replaceAll(sep, '/');
  const nameFrom = (folder: string) => relative(folder, filepath).replaceAll(sep, '/');
  const skipped = { mode: 'skip', meta: {}, result: { state: 'skip', duration: 0 } };
  const tasks: object[] = [];
  const name = nameFrom(project.config.root);
  const file = { ...skipped, type: 'suite', id: name, name, filepath, projectName: nameOf(project), tasks };
  const reason = reasonToSkip(task, nameFrom(root));
  tasks.push({
    ...skipped,
    type: 'test',
    id: `${name}_0`,
    name: reason,
    file,
    annotations: [],
    benchmarks: [],
  });
  return file;
}

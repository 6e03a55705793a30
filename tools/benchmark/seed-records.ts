// Gives every test of a generated workspace a record. To run them all would take hours, so one test of each library is
// sealed as if it had loaded all that the library depends on and had run only the library's own code. The rest get copies.
import { NODE_PLATFORM } from '@nx-impact/core/trace';
import { type NarrowableTarget, TRACE_VERSION } from '@nx-impact/core/model';
import { RecordContext } from '@nx-impact/core/records/context';
import { makeRecord } from '@nx-impact/core/records/make-record';
import { question } from '@nx-impact/core/records/questions';
import type { Mark, TestRecord } from '@nx-impact/core/records/record';
import { openSnapshot } from '@nx-impact/core/snapshot';
import { conditionsFinder } from '@nx-impact/plugin/records/conditions';
import { loadWorkspace } from '@nx-impact/plugin/workspace';
import { loadTestTargets } from '@nx-impact/runners/targets';

const NOTHING = { runs: [], reads: [], probes: [], listings: [], packages: [], variables: [], gaps: [] };

async function sealOne(target: NarrowableTarget, file: string, context: RecordContext): Promise<TestRecord> {
  const { projects, index } = context.answers;
  const [library] = projects.named([target.project]);
  const reader = await context.readerOf(target.language);
  if (!library || !reader) throw new Error(`${target.project} cannot be recorded.`);
  const modules = [...projects.closureOf(library)]
    .flatMap(({ root }) => index.below(`${root}/src`))
    .filter((path) => path === file || !path.endsWith('.spec.ts'));
  const loaded = new Map(modules.map((path) => [path, () => !path.startsWith(`${library.root}/`)]));
  const entry = { ...NOTHING, file, result: 'passed', milliseconds: 1 } as const;
  const trace = {
    project: target.project,
    target: target.target,
    version: TRACE_VERSION,
    platform: NODE_PLATFORM,
    tree: { commit: undefined, changes: {} },
    disturbed: [],
    variables: { salt: '', digests: {} },
    scripts: {},
    common: NOTHING,
    files: [entry],
  } as const;
  return makeRecord({ target, trace, entry, loaded, own: loaded }, reader, context);
}

async function seed(root: string): Promise<void> {
  const workingTree = await openSnapshot(root);
  const workspace = await loadWorkspace(workingTree);
  const targets = await loadTestTargets(workspace, workingTree, ['test']);
  const conditionsOf = conditionsFinder(workspace, workingTree);
  const context = new RecordContext({ workspace, workingTree, targets, conditionsOf });
  for (const target of targets.filter((each) => each.kind === 'narrowable')) {
    const tests = target.suites.flatMap((suite) => suite.tests);
    const record = await sealOne(target, tests.at(-1) ?? '', context);
    for (const file of tests) {
      const asked = question('file', file);
      const own: Mark = [asked, context.answers.to(asked)];
      context.storeOf(target).add({ ...record, file, marks: [own, ...record.marks] });
    }
    context.storeOf(target).save(new Set(tests));
  }
}

void seed(process.cwd());

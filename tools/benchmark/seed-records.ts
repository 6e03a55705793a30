// Gives every test of a generated workspace a record. To run them all would take hours, so each is taken to have loaded
// its library and all that this depends on, and to have run all the library's own functions and no others.
import { loadFacts } from '@nx-impact/core/facts/load';
import type { ModuleFacts } from '@nx-impact/core/languages/javascript/facts/model';
import { bodiesThatRan, printOfRun, shapeOf } from '@nx-impact/core/languages/javascript/records/bodies';
import { shortened } from '@nx-impact/core/model/digest';
import { blobIn, type CodeFile, type CodeReader } from '@nx-impact/core/model/recorded-code';
import { NODE_PLATFORM } from '@nx-impact/core/trace';
import { memoise, type NarrowableTarget, type Snapshot, TRACE_VERSION } from '@nx-impact/core/model';
import { RecordContext } from '@nx-impact/core/records/context';
import { makeRecord } from '@nx-impact/core/records/make-record';
import { question } from '@nx-impact/core/records/questions';
import type { Mark, TestRecord } from '@nx-impact/core/records/record';
import { openSnapshot } from '@nx-impact/core/snapshot';
import { conditionsFinder } from '@nx-impact/plugin/records/conditions';
import { loadWorkspace } from '@nx-impact/plugin/workspace';
import { loadTestTargets } from '@nx-impact/runners/targets';

const NOTHING = { runs: [], reads: [], probes: [], listings: [], packages: [], variables: [], gaps: [] };

type Loads = (path: string) => { readonly idle: CodeFile; readonly active: CodeFile };

/** How a record names a module of which no function ran, and one of which all did. */
async function loadsIn(tree: Snapshot): Promise<Loads> {
  const factsOf = await loadFacts<ModuleFacts>(tree, [...tree.files.keys()].filter(isModule));
  return memoise((path) => {
    const facts = factsOf(path) as ModuleFacts;
    const shape = shortened(shapeOf(facts));
    const withRun = (ran: string[]): CodeFile => [
      path,
      blobIn(tree, path),
      'loaded',
      ran,
      printOfRun(facts, ran),
      shape,
    ];
    return { idle: withRun([]), active: withRun(bodiesThatRan(facts, () => false)) };
  });
}

function isModule(path: string): boolean {
  return path.endsWith('.ts') && !path.endsWith('.spec.ts');
}

/** The footprint is left out, so an edit outside the bodies of functions voids the record. */
async function sealOne(
  target: NarrowableTarget,
  file: string,
  loads: Loads,
  context: RecordContext,
): Promise<TestRecord> {
  const { projects, index } = context.answers;
  const [library] = projects.named([target.project]);
  const reader = await context.readerOf(target.language);
  if (!library || !reader) throw new Error(`${target.project} cannot be recorded.`);
  const modules = [...projects.closureOf(library)].flatMap(({ root }) => index.below(root)).filter(isModule);
  const files = modules.map((path) => loads(path)[path.startsWith(`${library.root}/`) ? 'active' : 'idle']);
  const loaded = new Map<string, never>();
  const empty = await blank(reader);
  const seal: CodeReader['seal'] = async () => ({ ...empty, code: { ...empty.code, files } });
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
  return makeRecord({ target, trace, entry, loaded, own: loaded }, { ...reader, seal }, context);
}

const blank = memoise((reader: CodeReader) =>
  reader.seal({ file: '', suites: [] }, { loaded: new Map(), own: new Map() }),
);

async function seed(root: string): Promise<void> {
  const workingTree = await openSnapshot(root);
  const workspace = await loadWorkspace(workingTree);
  const targets = await loadTestTargets(workspace, workingTree, ['test']);
  const conditionsOf = conditionsFinder(workspace, workingTree);
  const context = new RecordContext({ workspace, workingTree, targets, conditionsOf });
  const loads = await loadsIn(workingTree);
  for (const target of targets.filter((each) => each.kind === 'narrowable')) {
    const tests = target.suites.flatMap((suite) => suite.tests);
    const record = await sealOne(target, tests.at(-1) ?? '', loads, context);
    for (const file of tests) {
      const asked = question('file', file);
      const own: Mark = [asked, context.answers.to(asked)];
      context.storeOf(target).add({ ...record, file, marks: [own, ...record.marks] });
    }
    context.storeOf(target).save(new Set(tests));
  }
}

void seed(process.cwd());

import { posix } from 'node:path';
import { isSource, isStylesheet } from '../languages/javascript/extensions';
import { digestOf, shortened } from '../model/digest';
import { memoise } from '../model/memoise';
import type { BlindSpots, CodeReader, IdleTest, SealedCode } from '../model/recorded-code';
import type { NarrowableTarget } from '../model/test-target';
import type { FileTrace, Observation, TaskTrace } from '../model/trace';
import { keyOfPath, printOfPath } from '../trace/prints';
import type { RecordContext } from './context';
import type { App } from './end-to-end/app';
import { packageIn } from './locked';
import { questionsAboutOutputs } from './outputs';
import { partsOf, question } from './questions';
import type { Mark, TestRecord } from './record';
import { isSetting } from './settings';
import { changedVariables, recordVariables } from './variables';

/** One test file of a trace. */
export interface TracedTest {
  readonly target: NarrowableTarget;
  readonly trace: TaskTrace;
  readonly entry: FileTrace;
  readonly loaded: ReadonlyMap<string, IdleTest>;
  readonly own: ReadonlyMap<string, IdleTest>;
  /** For an end-to-end test. */
  readonly subject?: { readonly app: App; readonly blind: BlindSpots } | undefined;
}

/** States what a test did in terms of the working tree. The caller checks that the test ran on the same content. */
export async function makeRecord(
  traced: TracedTest,
  reader: CodeReader,
  context: RecordContext,
): Promise<TestRecord> {
  const { target, trace, entry, subject: { app, blind } = {} } = traced;
  const { file, result, milliseconds, residue, coverage } = entry;
  const { workingTree, conditionsOf } = context.request;
  const test = context.testIn(target, file);
  const observations = [trace.common, entry];
  const listed = new Map([...traced.loaded].filter(([path]) => workingTree.files.has(path)));
  const exposed = new Set(observations.flatMap((observation) => observation.exposed ?? []));
  const sealed = await reader.seal(test, { loaded: listed, own: traced.own, exposed, blind });

  const gaps = [
    ...observations.flatMap((observation) => observation.gaps.map(({ note }) => note)),
    ...test.suites.flatMap(({ doubt }) => doubt ?? []),
    ...((await context.appsOf(target))?.gaps() ?? []),
  ];
  const ignored = ignoredPaths(traced, observations, sealed, context);
  const questions = [
    ...(gaps.length > 0 ? [question('all', '')] : []),
    ...(app?.unplaced ?? []).map((path) => question('unplaced', path)),
    ...questionsAboutFiles(traced, observations, sealed, context),
    ...questionsAboutPackages(sealed, context),
    ...questionsAboutPrerequisites(traced, observations, sealed, Object.keys(ignored), context),
  ];
  const marks = [...new Set(questions)].map((asked): Mark => {
    const [kind, subject] = partsOf(asked);
    return [asked, (kind === 'disk' && ignored[subject]) || context.answers.to(asked)];
  });

  const printOfPackage = await context.locked.printer();
  const observedPackages = observations.flatMap(({ packages }) => packages.map(packageIn));
  const names = new Set([...sealed.packages, ...observedPackages, ...packagesAmongInputs(target, context)]);
  const packages = [...names].sort().map((name): Mark => [name, printOfPackage(name)]);
  const key = await context.keyOf(target, file, reader);
  const ofConfig = Object.keys(target.assumedVariables ?? {});
  const variables = recordVariables(
    observations,
    sealed.mentions,
    trace.variables,
    conditionsOf(target),
    ofConfig,
  );
  const state = shortened(
    digestOf([key, marks, packages, trace.platform, app?.sources, sealed.code.files.map(([, blob]) => blob)]),
  );
  const isAlike = (earlier: TestRecord): boolean =>
    earlier.state.startsWith(state) && changedVariables(earlier.variables, conditionsOf(target)).length === 0;
  return {
    file,
    result: result === 'passed' ? result : 'failed',
    at: Date.now(),
    // Digests of variables are salted, so they are compared through the values that the task has now.
    state: context.storeOf(target).of(file).find(isAlike)?.state ?? state + shortened(digestOf(variables)),
    platform: trace.platform,
    milliseconds,
    gaps: [...new Set(gaps)],
    residue,
    coverage: coverage === undefined ? undefined : context.storeOf(target).attach(coverage),
    key,
    marks,
    lock: context.locked.digest(),
    packages,
    types: await context.typesOf(target, reader),
    code: sealed.code,
    app: app && { roots: app.roots, projects: app.projects, layout: app.layout, sources: app.sources },
    variables,
    ignored,
  };
}

function questionsAboutFiles(
  { target, trace, entry }: TracedTest,
  observations: readonly Observation[],
  { code, contents, imported, mentions }: SealedCode,
  { request: { workingTree } }: RecordContext,
): string[] {
  const configs = new Set(target.suites.flatMap(({ configFiles }) => configFiles));
  const questions = contents.map((path) => question('file', path));
  const folders = code.files.flatMap(([path, , use]) => (use === 'named' ? [] : [posix.dirname(path)]));
  const tools = contents.filter((path) => path !== entry.file && isSource(path));
  // A global setup may take any field of a manifest, such as the version.
  const isNamedByTool = memoise((name: string) =>
    tools.some((tool) => workingTree.read(tool)?.includes(name)),
  );
  for (const observation of observations) {
    const { reads, probes, listings, packages, ignored = {}, exposed = [], sought = [] } = observation;
    // What the runner itself reads of its settings is compared by the fields that matter.
    const isSettled = (path: string): boolean =>
      observation === trace.common &&
      (configs.has(path) || (isSetting(path) && !isNamedByTool(posix.basename(path))));
    // The static model knows for which tests a compiler reads a stylesheet, and the trace does not.
    const isForeseen = (path: string): boolean =>
      (imported.has(path) && !exposed.includes(path)) || (observation === trace.common && isStylesheet(path));
    for (const path of reads) {
      if (isSettled(path)) folders.push(posix.dirname(path));
      else if (workingTree.files.has(path) || !ignored[keyOfPath('read', path)])
        questions.push(question(isForeseen(path) ? 'file' : 'read', path));
    }
    // The call that shows a file to exist also tells its size.
    const maySeeSize = observation !== trace.common && mentions.has('size');
    questions.push(
      ...probes.map((path) => question(maySeeSize && workingTree.files.has(path) ? 'read' : 'probe', path)),
      ...listings.map((path) => question('list', path)),
      ...sought.map((name) => question('sought', name)),
      ...packages.map((folder) => question('installed', folder)),
    );
  }
  return [...questions, ...folders.map((folder) => question('settings', folder))];
}

/** No import leads to a foreign module, so the graph cannot tell if a package's name would now lead elsewhere. */
function questionsAboutPackages({ code }: SealedCode, { answers }: RecordContext): string[] {
  const owners = code.files.flatMap(
    ([path, , use]) => (use === 'foreign' && answers.projects.projectOf(path)) || [],
  );
  return owners.map(({ root }) => question('entries', posix.join(root, 'package.json')));
}

/** The prints of what the test used and git does not list. A path that is missing, and not ignored, is none of these. */
function ignoredPaths(
  { loaded }: TracedTest,
  observations: readonly Observation[],
  { generated, contents }: SealedCode,
  { request: { workingTree } }: RecordContext,
): Record<string, string> {
  const unlisted = [...loaded.keys(), ...generated, ...contents].filter(
    (path) => !workingTree.files.has(path),
  );
  const ofCode = unlisted
    .map((path) => keyOfPath('read', path))
    .map((key) => [key, printOfPath(workingTree.root, key)]);
  return Object.assign(Object.fromEntries(ofCode), ...observations.map(({ ignored }) => ignored));
}

function questionsAboutPrerequisites(
  { target, trace, subject }: TracedTest,
  observations: readonly Observation[],
  { code, contents }: SealedCode,
  ignored: readonly string[],
  { answers, keys }: RecordContext,
): string[] {
  const tasks = answers.projects
    .named([target.project])
    .flatMap((each) => keys.tasks.find(each, target.target) ?? []);
  const scripts = observations.flatMap(({ runs }) =>
    runs.flatMap(({ script }) => trace.scripts[script] ?? []),
  );
  const isMapped = ({ output, sources }: (typeof scripts)[number]): boolean =>
    !sources.includes(output ?? '');
  // A runner also looks for configs that do not exist.
  const isOnDisk = (path: string): boolean =>
    answers.to(question('disk', keyOfPath('probe', path))) === 'file';
  return questionsAboutOutputs(tasks.flatMap(keys.tasks.before), {
    ignored,
    others: [
      ...code.files.flatMap(([path, , use]) => (use === 'named' ? [] : [path])),
      ...contents,
      ...observations.flatMap(({ reads, listings, packages }) => [...reads, ...listings, ...packages]),
      // A config may import a plugin that a prerequisite builds.
      ...target.suites.flatMap(({ configFiles }) => configFiles).filter(isOnDisk),
    ],
    // What the build of an end-to-end test's subject is made with is among the inputs that cannot be placed.
    mapped: subject ? [] : [...new Set(scripts.filter(isMapped).flatMap(({ output }) => output ?? []))],
  });
}

function packagesAmongInputs(
  { project, target }: NarrowableTarget,
  { answers }: RecordContext,
): readonly string[] {
  return answers.projects.named([project]).flatMap(({ targets }) => targets[target]?.inputs?.packages ?? []);
}

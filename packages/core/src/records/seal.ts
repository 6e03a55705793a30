import { posix } from 'node:path';
import { isSource, isSpec } from '../languages/javascript/extensions';
import { messageOf } from '../model/error';
import type { NarrowableTarget, TargetId } from '../model/test-target';
import type { FileTrace, TaskTrace } from '../model/trace';
import { RecordContext, type RecordsRequest, TreeState } from './context';
import { blindSpotsOf, withoutBuildOutput } from './end-to-end/outputs';
import { idleFinder } from './idle';
import { differenceOfKeys } from './key';
import { makeRecord } from './make-record';
import { describeDifference, partsOf } from './questions';
import type { TestRecord } from './record';
import { removeAbandonedRecords } from './store';
import { treeFinder, type TreeOfTask } from './traced-tree';

export interface SealReport {
  readonly sealed: number;
  /** The files that ran and have no record of it. `why` completes "It is not recorded: …". */
  readonly refused: readonly (TargetId & { readonly file: string; readonly why: string })[];
}

/** Turns traces into records. A trace may come from Nx's cache or from another machine, and so from another tree. */
export async function sealTraces(
  request: RecordsRequest & { readonly traces: readonly TaskTrace[] },
): Promise<SealReport> {
  const context = new RecordContext(request);
  const treeOf = treeFinder(request.workingTree);
  const idleIn = idleFinder();
  const refused: SealReport['refused'][number][] = [];
  const written = new Map<NarrowableTarget, string[]>();

  for (const given of request.traces) {
    const target = request.targets.find(
      (each) => each.project === given.project && each.target === given.target,
    );
    const reader = target?.kind === 'narrowable' && (await context.readerOf(target.language));
    if (!reader || target.kind !== 'narrowable') continue;
    const apps = await context.appsOf(target);
    const trace = apps ? withoutBuildOutput(given) : given;
    const tree = await treeOf(trace);
    const whyNot = tree
      ? refusals(tree, target, context)
      : () => 'this clone lacks the commit that it ran on';

    const seal = async (entry: FileTrace): Promise<string | undefined> => {
      const { file, result, runs } = entry;
      if (context.testIn(target, file).suites.length === 0) return 'its runner did not list it';
      if (result === 'partial') return 'it did not pass whole at the first attempt';
      const loaded = idleIn([...trace.common.runs, ...runs], trace.scripts, apps ? 'as-elsewhere' : 'ran');
      if (result === 'passed' && !loaded.has(file)) return 'the recorder did not see it run';
      const subject = apps && { app: await apps.seenIn(trace), blind: blindSpotsOf(trace, entry, idleIn) };
      const own = idleIn(runs, trace.scripts);
      const record = await makeRecord({ target, trace, entry, loaded, own, subject }, reader, context);
      const refusal = whyNot(record);
      if (refusal) return refusal;
      context.storeOf(target).add(record);
      written.set(target, [...(written.get(target) ?? []), file]);
      return undefined;
    };
    for (const entry of trace.files) {
      const why = await seal(entry).catch(messageOf);
      if (why) refused.push({ project: trace.project, target: trace.target, file: entry.file, why });
    }
  }

  let sealed = 0;
  for (const [described, files] of written) {
    const { project, target, suites } = described;
    const isSaved = context.storeOf(described).save(new Set(suites.flatMap(({ tests }) => tests)));
    if (isSaved) sealed += files.length;
    else
      refused.push(
        ...files.map((file) => ({ project, target, file, why: 'the records could not be written' })),
      );
  }
  removeAbandonedRecords(request.workingTree.root);
  return { sealed, refused };
}

/** A record speaks of the working tree, so all that it depends on has to be as the task saw it. */
function refusals(
  { snapshot, differing, unsettled }: TreeOfTask,
  target: NarrowableTarget,
  context: RecordContext,
): (record: TestRecord) => string | undefined {
  const { workingTree } = context.request;
  const then = new TreeState(snapshot, context.request);
  const { projects } = context.answers;
  const [project] = projects.named([target.project]);
  const definitions = [
    'nx.json',
    ...['project.json', 'package.json'].map((name) => posix.join(project?.root ?? '.', name)),
  ];
  const mayRedirect = (path: string): boolean => {
    const cameOrWent = snapshot.files.has(path) !== workingTree.files.has(path);
    const isNear =
      (projects.projectOf(path)?.root ?? '.') === '.' || (project && projects.reaches(project, path));
    const isConfig = /(^|\/)(package|[tj]sconfig[^/]*)\.json$/.test(path);
    return Boolean(isNear) && (isConfig || (cameOrWent && isSource(path) && !isSpec(path)));
  };
  const general = [...differing].find((path) => definitions.includes(path) || mayRedirect(path));

  return ({ file, code, marks, ignored }) => {
    const isEdited = (path: string): boolean =>
      differing.has(path) || workingTree.outdated?.has(path) === true;
    // A probe is printed as the test found it, and all else as the task left it.
    const printedLate = Object.keys(ignored).filter((key) => !key.startsWith('probe '));
    const edited =
      general ??
      code.files.map(([path]) => path).find(isEdited) ??
      printedLate.map((key) => partsOf(key)[1].replace(/\/\*\*$/, '')).find((path) => unsettled.has(path));
    if (edited) return `${edited} has changed since it began`;
    if (differing.size === 0) return undefined;
    if (then.locked.digest() !== context.locked.digest()) return 'a lockfile has changed since it began';
    const [asked] = marks.find(([each]) => then.answers.to(each) !== context.answers.to(each)) ?? [];
    const difference = asked
      ? describeDifference(asked)
      : differenceOfKeys(then.keys.of(target, file), context.keys.of(target, file));
    return difference && `since it began, ${difference}`;
  };
}

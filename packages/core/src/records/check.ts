import type { HeldRecord, RecordStatus } from '../model/record';
import { blobIn, type CodeReader } from '../model/recorded-code';
import type { NarrowableTarget, TargetId } from '../model/test-target';
import { RecordContext, type RecordsRequest } from './context';
import { describeGap } from './end-to-end/remedies';
import { differenceOfKeys } from './key';
import type { StoredRecord } from './pack';
import { describeDifference, question } from './questions';
import type { TestRecord } from './record';
import { changedVariables } from './variables';

/** What one test's records say about the working tree. */
export interface Checked {
  readonly status: RecordStatus;
  /** The latest record in which nothing differs, whether it passed or failed. */
  readonly current?: StoredRecord | undefined;
}

export const NO_RECORD: Checked = { status: { state: 'none', why: 'it has no record', gaps: [] } };

/** The status of every test of the targets that can be recorded. */
export async function checkRecords(
  request: RecordsRequest,
): Promise<(TargetId & { file: string; status: RecordStatus })[]> {
  const context = new RecordContext(request);
  const statuses = [];
  for (const target of request.targets) {
    if (target.kind !== 'narrowable' || !(await context.readerOf(target.language))) continue;
    for (const file of new Set(target.suites.flatMap(({ tests }) => tests))) {
      if (isTypeTest(target, file)) continue;
      const { status } = await checkTest(target, file, context);
      statuses.push({ project: target.project, target: target.target, file, status });
    }
  }
  return statuses;
}

/** Such a file may run as an ordinary test too, but no record speaks for the type checker's verdict. */
function isTypeTest({ suites }: NarrowableTarget, file: string): boolean {
  return suites.some(({ modules }) => modules?.typeTests.includes(file));
}

/** `objection` may name a further reason why a record does not hold. */
export async function checkTest(
  target: NarrowableTarget,
  file: string,
  context: RecordContext,
  objection: (record: TestRecord) => string | undefined = () => undefined,
): Promise<Checked> {
  const records = context.storeOf(target).of(file);
  const [latest] = records;
  const reader = latest && (await context.readerOf(target.language));
  if (!latest || !reader || isTypeTest(target, file)) return NO_RECORD;

  const differences: string[] = [];
  for (const record of records) {
    const objected = objection(record);
    if (!objected && !context.differences.has(record))
      context.differences.set(record, await differenceFrom(record, target, reader, context));
    const difference = objected ?? context.differences.get(record);
    if (difference) {
      differences.push(difference);
      continue;
    }
    const { result, gaps, milliseconds } = record;
    const why = `it ${result} before, and nothing that it ran, loaded or read has changed since`;
    return {
      status: { state: result === 'passed' ? 'holds' : 'failed', why, gaps, milliseconds },
      current: record,
    };
  }
  const [why = ''] = differences;
  return { status: { state: 'stale', why, gaps: latest.gaps, milliseconds: latest.milliseconds } };
}

async function differenceFrom(
  record: StoredRecord,
  target: NarrowableTarget,
  reader: CodeReader,
  context: RecordContext,
): Promise<string | undefined> {
  const { file, platform, marks, gaps } = record;
  const conditions = context.request.conditionsOf(target);
  const here = await reader.platform(target, conditions);
  if (platform !== here) return `it ran on ${platform}, and this is ${here}`;
  const apps = await context.appsOf(target);
  if (apps && gaps[0]) return describeGap(gaps[0]);
  const [asked] = marks.find(([each, print]) => context.answers.to(each) !== print) ?? [];
  if (asked?.startsWith('all ') && gaps.length > 0)
    return `it ${gaps[0]}, which is not recorded, and a file has changed`;
  if (asked) return describeDifference(asked);
  const [variable] = changedVariables(record.variables, conditions);
  if (variable) return `it read the variable ${variable}, which has another value`;
  return (
    differenceOfKeys(record.key, await context.keyOf(target, file, reader)) ??
    (await changedPackage(record, context)) ??
    (await apps?.differenceFrom(record)) ??
    reader.differenceFrom(context.testIn(target, file), record.code)
  );
}

async function changedPackage(
  { lock, packages }: TestRecord,
  { locked }: RecordContext,
): Promise<string | undefined> {
  if (lock === locked.digest()) return undefined;
  const prints = await locked.printsOf(packages.map(([name]) => name));
  const [name] = packages.find(([each, print]) => prints.get(each) !== print) ?? [];
  return name && `it loads the package ${name}, which has changed`;
}

export function asHeld(record: TestRecord, target: NarrowableTarget, context: RecordContext): HeldRecord {
  const { salt, actual } = record.variables;
  return {
    proviso: { salt, variables: actual, paths: record.ignored },
    leavesResidue: record.residue?.length ? true : undefined,
    coverage: context.storeOf(target).coveragePath(record),
  };
}

/** Whether the test got to a module. Undefined if none of its imports leads there, and it did not load it either. */
export function hasLoaded({ code }: StoredRecord, file: string): boolean | undefined {
  const [, , use] = code.at(file) ?? [];
  return use && use !== 'named';
}

/** Whether the test loaded a file, or with no path all that its imports lead to, with the bytes that it has now. */
export function sawAsItIs(
  { code, marks }: StoredRecord,
  { answers, request: { workingTree } }: RecordContext,
  path?: string,
): boolean {
  const edited = code.editedIn(workingTree);
  if (path === undefined) return edited.length === 0;
  // A compiler may refuse an unchanged file once one of its imports leads nowhere, even an import that never runs.
  if (edited.some(([file]) => !workingTree.files.has(file))) return false;
  const [, blob, use = 'named'] = code.at(path) ?? [];
  return (
    (use !== 'named' && blobIn(workingTree, path) === blob) ||
    marks.some(([asked, print]) => asked === question('file', path) && print === answers.to(asked))
  );
}

/** Whether all the files that a test used are as they were, but for one. */
export function differsOnlyIn(
  { code, marks }: StoredRecord,
  { answers }: RecordContext,
  file: string,
): boolean {
  return (
    code.editedIn(answers.snapshot).every(([path]) => path === file) &&
    marks.every(([asked, print]) => answers.to(asked) === print)
  );
}

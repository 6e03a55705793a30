import { languageOf } from '../languages/registry';
import type { UntrackedChanges } from '../model/packages';
import type { ConditionsOf, HeldRecord } from '../model/record';
import type { RecordsPart } from '../model/selection';
import type { Comparison, FileChange, Snapshot } from '../model/snapshot';
import type { NarrowableTarget, TargetId } from '../model/test-target';
import type { Workspace } from '../model/workspace';
import {
  asHeld,
  type Checked,
  checkTest,
  differsOnlyIn,
  hasLoaded,
  NO_RECORD,
  sawAsItIs,
} from '../records/check';
import { RecordContext } from '../records/context';
import { differenceOfKeys } from '../records/key';
import { type Observed, ObservedChanges } from '../records/observed';
import type { StoredRecord } from '../records/pack';
import { partsOf } from '../records/questions';
import type { TestRecord } from '../records/record';
import { changesBetween } from '../snapshot/compare';
import type { Builds } from './end-to-end';
import type { RecordEvidence } from './evidence';
import { companyFinder } from './residue';

export interface RecordOptions {
  readonly conditionsOf: ConditionsOf;
  /** For a shard. Another shard has other records, so it cannot be counted on for a witness. */
  readonly isOwn?: ((test: TargetId & { readonly file: string }) => boolean) | undefined;
  /** The tests whose records are checked even where they cannot change the decision. */
  readonly explains?: ((file: string) => boolean) | undefined;
}

export interface RecordsInquiry {
  readonly options: RecordOptions;
  readonly comparison: Comparison;
  readonly workingTree: Snapshot;
  readonly workspace: Workspace;
  /** Nx's own view, without the edges of edited files. Records are sealed under it, so they are checked under it. */
  readonly asSealed: Workspace;
  readonly untracked: UntrackedChanges;
}

/** What the records of one target say. */
export interface TargetRecords extends RecordEvidence {
  holds(test: string): boolean;
  /** With no file: whether it passed with all the types that it compiles. */
  hasPassedWith(test: string, file?: string): boolean;
  /** Whether a record that holds shows that the test does not get to a file. */
  neverLoads(test: string, file: string): boolean;
  /** Whether it loaded a file, and nothing that it did before then can have changed. */
  surelyLoads(test: string, file: string): boolean;
  /** For an end-to-end target. */
  readonly builds?: Pick<Builds, 'wasBuilt' | 'loads'> | undefined;
  readonly part: Omit<RecordsPart, 'skippedWithout'>;
}

/** `predicted` are the tests that run if there are no records. `isAffected` says that Nx may start the target. */
export type RecordsOf = (
  target: NarrowableTarget,
  predicted: ReadonlySet<string>,
  isAffected: boolean,
) => Promise<TargetRecords>;

export function askRecords({
  options,
  comparison,
  workingTree,
  asSealed: workspace,
  untracked,
}: RecordsInquiry): RecordsOf {
  const context = contextFor(options, workspace, workingTree);
  const observedChanges = new ObservedChanges(comparison, untracked, context);
  const notCheckedOut = comparison.head === workingTree ? [] : changesBetween(comparison.head, workingTree);
  const declared = comparison.changes.filter(({ kind }) => kind === 'declared');
  const objection = (record: TestRecord): string | undefined => {
    const absent = dependedOn(record, notCheckedOut);
    if (absent) return `the head has another ${absent} than the working tree`;
    const named = dependedOn(record, declared);
    return named ? `${named} counts as changed throughout` : observedChanges.staleOutputOf(record);
  };
  const companyIn = companyFinder(comparison, workingTree);

  return async (target, predicted, isAffected) => {
    const store = context.storeOf(target);
    const tests = [...new Set(target.suites.flatMap((suite) => suite.tests))];
    const checked = new Map<string, Checked>();
    const observed = new Map<string, Observed>();
    for (const test of tests) {
      const records = store.of(test);
      const seen = records.length > 0 ? await observedChanges.of(target, test) : undefined;
      if (seen) observed.set(test, seen);
      // Checking costs time, and most tests are skipped on proof whatever their records say.
      const mayMatter = records.some(
        ({ result, coverage, residue }) =>
          result === 'failed' || (isAffected && (coverage || residue?.length)),
      );
      if (seen || mayMatter || predicted.has(test) || options.explains?.(test))
        checked.set(test, records.length > 0 ? await checkTest(target, test, context, objection) : NO_RECORD);
    }

    const passed = (test: string): StoredRecord | undefined => {
      const { current } = checked.get(test) ?? {};
      return current?.result === 'passed' ? current : undefined;
    };
    const held = new Map<string, HeldRecord>();
    for (const [test, record] of tests.map((each) => [each, passed(each)] as const))
      if (record) held.set(test, asHeld(record, target, context));
    const reader = held.size > 0 ? await context.readerOf(target.language) : undefined;
    const types = reader && (await context.typesOf(target, reader));
    const latestOf = (test: string): StoredRecord | undefined => passed(test) ?? store.of(test)[0];

    const mayRun = predicted.size + observed.size > 0;
    const company = mayRun ? await companyIn(target, latestOf, held) : undefined;
    const apps = await context.appsOf(target);
    return {
      builds: apps && {
        wasBuilt: (test) =>
          store.of(test).some((record) => record.result === 'passed' && apps.wasBuilt(record)),
        loads: (test, file) => (latestOf(test)?.code.at(file)?.[2] ?? 'named') !== 'named',
      },
      of: (test) => ({ record: checked.get(test)?.status, observed: observed.get(test)?.reason }),
      company: company?.tests,
      holds: (test) => held.has(test),
      hasPassedWith(test, file) {
        const current = passed(test);
        if (!current) return false;
        const alike = store.of(test).filter((record) => passedAlike(record, current));
        if (file !== undefined) return alike.some((record) => sawAsItIs(record, context, file));
        const sawTypes = (record: TestRecord): boolean =>
          record.types === types && record.lock === context.locked.digest();
        return alike.some((record) => sawTypes(record) && sawAsItIs(record, context));
      },
      surelyLoads(test, file) {
        const record = latestOf(test);
        if (!record || !hasLoaded(record, file)) return false;
        return held.has(test) || differsOnlyIn(record, context, file);
      },
      neverLoads(test, file) {
        const record = passed(test);
        return record !== undefined && hasLoaded(record, file) === false;
      },
      part: {
        held: Object.fromEntries(held),
        foreseenResidue: company?.foreseen,
        observed: [...new Set([...observed.values()].flatMap(({ causes }) => causes))].sort(),
        milliseconds: Object.fromEntries(
          tests.flatMap((test) =>
            store
              .of(test)
              .slice(0, 1)
              .map(({ milliseconds }) => [test, milliseconds]),
          ),
        ),
      },
    };
  };
}

const contexts = new WeakMap<RecordOptions, RecordContext>();

/** One command may judge its targets more than once, and checks each record only the first time. */
function contextFor(options: RecordOptions, workspace: Workspace, workingTree: Snapshot): RecordContext {
  const known = contexts.get(options);
  if (known?.request.workspace === workspace && known.request.workingTree === workingTree) return known;
  const { conditionsOf } = options;
  const context = new RecordContext({ workspace, workingTree, targets: [], conditionsOf });
  contexts.set(options, context);
  return context;
}

/** Whether a record passed under the same settings and packages as the one that holds, whatever its code was. */
function passedAlike({ result, key, lock }: TestRecord, current: TestRecord): boolean {
  return result === 'passed' && lock === current.lock && !differenceOfKeys(key, current.key);
}

/** One of these files that a record depends on. Its key names only the configs, so any file but code may be behind it. */
function dependedOn({ code, marks, key }: TestRecord, changes: readonly FileChange[]): string | undefined {
  if (changes.length === 0) return undefined;
  const used = new Set([
    ...code.files.map(([path]) => path),
    ...marks.map(([asked]) => partsOf(asked)[1]),
    ...key.map(([name]) => name),
  ]);
  const usesAny = marks.some(([asked]) => /^(all|made-)/.test(asked));
  return changes.find(
    ({ path, kind }) => used.has(path) || usesAny || (kind !== 'added' && !languageOf(path)),
  )?.path;
}

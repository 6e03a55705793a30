import { languages } from '../languages/registry';
import { memoise } from '../model/memoise';
import type { ConditionsOf } from '../model/record';
import type { CodeReader, RecordedTest } from '../model/recorded-code';
import type { Snapshot } from '../model/snapshot';
import type { NarrowableTarget, Suite, TestTarget } from '../model/test-target';
import type { Workspace } from '../model/workspace';
import { Apps, isEndToEnd } from './end-to-end/app';
import { Keys } from './key';
import { LockedPackages } from './locked';
import type { StoredRecord } from './pack';
import { Answers } from './questions';
import type { Mark } from './record';
import { RecordStore } from './store';

export interface RecordsRequest {
  readonly workspace: Workspace;
  readonly targets: readonly TestTarget[];
  readonly workingTree: Snapshot;
  readonly conditionsOf: ConditionsOf;
}

/** The state of one tree, in the terms that records are written in. */
export class TreeState {
  readonly answers: Answers;
  readonly keys: Keys;
  readonly locked: LockedPackages;

  constructor(snapshot: Snapshot, { workspace, conditionsOf }: RecordsRequest) {
    this.answers = new Answers(snapshot, workspace);
    this.keys = new Keys(this.answers, conditionsOf);
    this.locked = new LockedPackages(snapshot);
  }
}

/** What sealing and checking share. Each part is worked out when it is first needed. */
export class RecordContext extends TreeState {
  constructor(readonly request: RecordsRequest) {
    super(request.workingTree, request);
  }

  /** For each record that has been checked, the first thing in which the working tree differs from it. */
  readonly differences = new Map<StoredRecord, string | undefined>();

  readonly storeOf = memoise(
    (target: NarrowableTarget) => new RecordStore(this.request.workingTree.root, target),
  );

  /** Undefined for a language whose tests are not recorded. */
  readonly readerOf = memoise(async (name: string): Promise<CodeReader | undefined> =>
    languages.find((language) => language.name === name)?.readRecords?.(this.request),
  );

  /** Undefined unless the target is end-to-end. */
  readonly appsOf = memoise(async (target: NarrowableTarget): Promise<Apps | undefined> => {
    const reader = isEndToEnd(target) ? await this.readerOf(target.language) : undefined;
    return reader && new Apps(target, reader, this);
  });

  testIn({ suites }: NarrowableTarget, file: string): RecordedTest {
    return { file, suites: suites.filter((suite) => this.testsOf(suite).has(file)) };
  }

  /** Only Jest can be given a compiler that looks beyond the file at hand. */
  async keyOf(target: NarrowableTarget, file: string, reader: CodeReader): Promise<Mark[]> {
    const mayInline = target.suites.some(({ modules }) => modules?.resolution.importsAreRequires);
    const inlined: Mark[] = mayInline ? [['an ambient const enum', (await reader.ambient()).values]] : [];
    const ofApp = (await this.appsOf(target))?.keyUnder(this.request.conditionsOf(target)) ?? [];
    return [...inlined, ...ofApp, ...this.keys.of(target, file)];
  }

  async typesOf({ suites }: NarrowableTarget, reader: CodeReader): Promise<string> {
    const checks = suites.some(({ modules }) => modules?.typeChecks === 'loaded-files');
    return checks ? (await reader.ambient()).types : '';
  }

  private readonly testsOf = memoise((suite: Suite) => new Set(suite.tests));
}

// What a language adds to a record: the code that a test loaded, and which of its functions ran.
import { shortened } from './digest';
import type { Comparison, Snapshot } from './snapshot';
import type { TaskConditions } from './record';
import type { Suite, TargetId } from './test-target';
import type { Workspace } from './workspace';

/** From a line and a column to another. Lines count from 1, and columns from 0. */
export type Span = readonly [line: number, column: number, endLine: number, endColumn: number];

/** Whether a function's body is shown not to have run. `hasFunctions` says that others are written in it. */
export type IdleTest = (body: Span, hasFunctions: boolean) => boolean;

/** One file of code, as it was. It is a tuple because a record has hundreds. */
export type CodeFile = readonly [
  path: string,
  blob: string,
  /** `foreign` is loaded too, by a request that the graph cannot follow. `named` is only imported, as a mocked file is. */
  use: 'loaded' | 'foreign' | 'named',
  /** The ids of the bodies that ran. */
  ran: readonly string[],
  /** A print of those bodies. */
  ranPrint: string,
  /** A print of all the rest but the bodies that did not run. */
  shape: string,
];

/** The `blob` that a file has in a snapshot. It is empty for one that is missing. */
export function blobIn({ files }: Snapshot, path: string): string {
  return shortened(files.get(path)?.blob ?? '');
}

export interface RecordedCode {
  readonly files: readonly CodeFile[];
  /** A print of all that decides where imports lead. */
  readonly layout: string;
  /** The digest of the footprint, in which a body that did not run is a dead end. */
  readonly footprint: string;
}

/** A record's code, with quick ways to a few of its files. To ask for `files` unpacks them all. */
export interface StoredCode extends RecordedCode {
  at(path: string): CodeFile | undefined;
  among(paths: ReadonlySet<string>): CodeFile[];
  /** The files that have other bytes in a snapshot, or are missing from it. */
  editedIn(snapshot: Snapshot): CodeFile[];
}

/** What the footprint depends on besides code. */
export interface SealedCode {
  readonly code: RecordedCode;
  /** The files that count by their bytes. */
  readonly contents: readonly string[];
  /** The files that the test's own imports lead to, code or not. The static model judges a change to these. */
  readonly imported: ReadonlySet<string>;
  readonly packages: readonly string[];
  /** The generated files and folders that the code names. */
  readonly generated: readonly string[];
  /** The names that the code which ran mentions. */
  readonly mentions: ReadonlySet<string>;
}

/** A test file, and the suites of one target that run it. */
export interface RecordedTest {
  readonly file: string;
  readonly suites: readonly Suite[];
}

/** Where counts do not tell all that ran. */
export interface BlindSpots {
  /** The files that went through a bundler. These tests take a body that the bundle lacks for idle. */
  readonly bundled: ReadonlyMap<string, IdleTest>;
  /** The files of which any code may have run while nothing could watch. */
  readonly unseen: readonly string[];
}

/** What ran in each file that a test loaded. */
export interface Counts {
  readonly loaded: ReadonlyMap<string, IdleTest>;
  /** The same without what ran for all the files of its task alike. */
  readonly own: ReadonlyMap<string, IdleTest>;
  /** The files of which any export may have been used. */
  readonly exposed?: ReadonlySet<string> | undefined;
  readonly blind?: BlindSpots | undefined;
}

/** By each file, those that it imports. */
export type Imports = ReadonlyMap<string, readonly string[]>;

/** Speaks of the working tree. Each answer that is a text completes "The record no longer holds: …". */
export interface CodeReader {
  /** What a trace of the target would have as its `platform` here. */
  platform(target: TargetId, conditions: TaskConditions): Promise<string>;
  seal(test: RecordedTest, counts: Counts): Promise<SealedCode>;
  /** For end-to-end suites: all that these files lead to, themselves included. */
  importsFrom?(suites: readonly Suite[], files: readonly string[]): Promise<Imports>;
  differenceFrom(test: RecordedTest, code: StoredCode): Promise<string | undefined>;
  /** What the test did in a file, if the comparison changes that. It is a phrase such as `ran add`. */
  changeSeenBy(file: CodeFile, comparison: Comparison): Promise<string | undefined>;
  /** For each function of the file that ran, a line of it in the working tree. */
  linesThatRan(file: CodeFile): Promise<number[]>;
  /** Prints of what applies to code that never names it: as it compiles, and as its types are checked. */
  ambient(): Promise<{ readonly values: string; readonly types: string }>;
}

export interface CodeReaderRequest {
  readonly workingTree: Snapshot;
  readonly workspace: Workspace;
}

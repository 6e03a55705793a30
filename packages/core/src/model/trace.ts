// A trace is what a task saw its test files do. It is an output of the task, so it travels through Nx's cache, and it
// holds no source text, no value of a variable and no absolute path. Sealing turns it into one record for each file.
import type { TargetId } from './test-target';

export const TRACE_VERSION = 1;

/** Stands for the digest of a secret that nothing was seen to read. It equals no value's. */
export const WITHHELD = '';

/** Among the modules that were `sought` or `exposed`: the recorder does not know which it was. */
export const ANY_NAME = '*';

/** One start of a runner. */
export interface TaskTrace extends TargetId {
  readonly version: typeof TRACE_VERSION;
  readonly configuration?: string | undefined;
  /** The interpreter's version, the operating system and the processor, such as `node 20.19.0 linux x64`. */
  readonly platform: string;
  readonly tree: TracedTree;
  /** The files that changed while the task ran. */
  readonly disturbed: readonly string[];
  readonly variables: Variables;
  /** By any id that is equal only for equal scripts. */
  readonly scripts: Readonly<Record<string, Script>>;
  /** What ran for all files alike: global setup, transformers, or the start-up of a server. */
  readonly common: Observation;
  readonly files: readonly FileTrace[];
}

/** The working tree as the task began: a commit, and the blob ids of the files that differed. Null is for a removed one. */
export interface TracedTree {
  readonly commit: string | undefined;
  readonly changes: Readonly<Record<string, string | null>>;
}

/** The variables that the runner started with, as digests of their values. One that was not set has no entry. */
export interface Variables {
  readonly salt: string;
  readonly digests: Readonly<Record<string, string>>;
}

export interface FileTrace extends Observation {
  readonly file: string;
  /** `partial`: it did not fail, but did not pass whole at the first attempt either. It leaves no record. */
  readonly result: 'passed' | 'failed' | 'partial';
  readonly milliseconds: number;
  /** Where files share a global scope: the names of what this one left changed there. Missing if that was not watched. */
  readonly residue?: readonly string[] | undefined;
  /** What its runner needs to carry its coverage into a later run. It is stored as it is. */
  readonly coverage?: unknown;
}

/** What a process, a thread or a page did. Paths are from the workspace root, and those outside it are left out. */
export interface Observation {
  readonly runs: readonly ScriptRun[];
  /** The files that were read or loaded, other than the sources of `runs` and what the test had written itself. */
  readonly reads: readonly string[];
  /** The paths of which only the existence and the kind were asked, and those that were not found. */
  readonly probes: readonly string[];
  /** The folders that were listed. A path that ends in `/**` was listed to any depth. */
  readonly listings: readonly string[];
  /** For each of the above that git does not list: by its `keyOfPath`, its `printOfPath` as the file ended. */
  readonly ignored?: Readonly<Record<string, string>> | undefined;
  /** The modules of which code may have run while nothing could watch, as when a page is left. */
  readonly unseen?: readonly string[] | undefined;
  /**
   * The modules that a library or a computed specifier asked for, so that any of their exports may have been used.
   * `ANY_NAME` is among them if code ran where not every request is seen.
   */
  readonly exposed?: readonly string[] | undefined;
  /** The names of the modules that such a request looked for, where the recorder cannot tell in which folders. */
  readonly sought?: readonly string[] | undefined;
  /** The folders of the installed packages that were loaded or read, such as `node_modules/a/node_modules/b`. */
  readonly packages: readonly string[];
  /** The names of the variables that were read one by one. */
  readonly variables: readonly string[];
  /** Whether all variables were listed or copied, after which reads of the copy are not seen. */
  readonly copiesVariables?: boolean | undefined;
  /** What the recorder could not follow. */
  readonly gaps: readonly Gap[];
}

export interface Gap {
  readonly kind: 'socket' | 'process' | 'thread' | 'addon' | 'browser' | 'other';
  /** A phrase whose subject is the test, such as `starts git`. */
  readonly note: string;
}

/** Compiled code, and where it came from. */
export interface Script {
  /** Null stands for a source that is not a file of the workspace. */
  readonly sources: readonly (string | null)[];
  /** As in a source map. Without it and without `verbatim`, all the code of the sources counts as having run. */
  readonly mappings?: string | undefined;
  /** The script is the text of its one source, without a byte-order mark. */
  readonly verbatim?: true | undefined;
  /** A bundler made it, so a function may have been inlined or dropped, and its sources are not all that went in. */
  readonly bundled?: true | undefined;
  /** For a script that was read from a file that git ignores, such as the output of a build: that file. */
  readonly output?: string | undefined;
}

/** One evaluation of a script. Code counts as idle only if it was idle in every evaluation. */
export interface ScriptRun {
  readonly script: string;
  /**
   * The functions that were never entered, sorted and without overlaps. Each is four numbers: the line and the column
   * where it starts, and where it ends. Lines count from 1 and columns from 0, as the script's source map has them.
   */
  readonly idle: readonly number[];
}

import type { ReasonKind } from '../../../model/selection';
import type { Suite } from '../../../model/test-target';

/** Mentioned by code that may call any method of the values that it is given. */
export const REFLECTION = '<reflection>';

/**
 * What code may depend on besides what it names. Each includes those before it.
 *
 * - `files`: the data of the projects around it, and the files that its strings name.
 * - `loads`: what any module of those projects does as it loads, and their hooks, since a library may use those as it loads.
 * - `sources`: whatever a module that it imports by a computed name may, which is all but comments and lockfiles.
 * - `workspace`: every file but lockfiles, which act only through their packages.
 * - `anything`: lockfiles too, since a process may be a program of another language.
 */
export const reaches = ['nothing', 'files', 'loads', 'sources', 'workspace', 'anything'] as const;
export type ReadScope = (typeof reaches)[number];

/** Something that a test can depend on: a declaration, a module's load-time code, a manifest. */
export interface Part {
  readonly kind: ReasonKind;
  /** What depending on it is called in a chain of evidence, such as `uses add`. */
  readonly note: string;
  /** The files that its fingerprint covers. */
  readonly files: readonly string[];
  readonly line?: number | undefined;
  readonly symbol?: string | undefined;
  readonly fingerprint: string;
  readonly uses: readonly Key[];
  /** Parts that count only once the test's code mentions one of the names. */
  readonly guarded?: readonly { readonly key: Key; readonly by: readonly string[] }[];
  readonly mentions?: readonly string[];
  readonly reach?: ReadScope;
  /** The patterns of the paths that it reads, as `knownEnd` gives them. */
  readonly reads?: readonly string[];
  /** The pieces of its strings, which may name files. */
  readonly strings?: readonly string[];
  /** Whether what a task writes to this ignored file or folder becomes part of it. */
  readonly takesIn?: (output: string) => boolean;
  /** Whether a fault in this file that only a compiler sees fails a test that depends on this part. */
  readonly compiles?: (path: string, isRemoved: boolean) => boolean;
  /** The parts that are compiled whenever this one is, and not only if some code runs. */
  readonly surelyLoads?: readonly Key[];
}

/** Names a part in every revision. */
export type Key = string;

export const keyOf = (...fields: readonly string[]): Key => fields.join('\0');
export const fieldsOf = (key: Key): string[] => key.split('\0');

/** One revision, as a language's tests see it. */
export interface PartGraph {
  /** Where the walk for a test file starts. */
  rootOf(test: string, suite: Suite): Key;
  /** Any key has a part. One that names nothing in this revision has a fingerprint that says so. */
  part(key: Key): Part;
  /** Whether the parts account for all that the file can do. If not, it is data that tests may read or run. */
  explains(path: string): boolean;
  /** Of a source file's whole text, without comments and layout. */
  tokensOf(path: string): string | undefined;
  /** The part that leads to all that a library may import or call by a convention, as it loads. */
  readonly allModules?: Key;
  /** Equal for suites that compile a file alike, so that they can share a witness. Without it, no two do. */
  wayOf?(suite: Suite): string;
  /** The parts that cannot be loaded together in one run of the suite, each with the paths of all that clash. */
  clashesIn?(suite: Suite): ReadonlyMap<Key, readonly string[]>;
}

export const widest = (all: readonly (ReadScope | undefined)[]): ReadScope =>
  reaches.findLast((reach) => all.includes(reach)) ?? 'nothing';

/** The pieces of a string that could be a file's name, a folder's, or a pattern such as `*.json`. */
export const piecesOf = (text: string): string[] => text.match(/[\p{L}\p{N}_.*@+-]+/gu) ?? [];

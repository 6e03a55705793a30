// What a record keeps of one test file's coverage under Jest. It has digests and counts, and no text.
import { shortDigest, type PackedCounters, type PackedRanges, type Shape } from '../../coverage';

export const STORED_VERSION = 'jest 1';

export interface StoredCoverage {
  readonly version: typeof STORED_VERSION;
  readonly provider: 'babel' | 'v8';
  readonly modules: readonly StoredModule[];
}

/** How Jest had a module compiled. */
export type Format = 'cjs' | 'esm';

/** Every module of the workspace that the file loaded. One that is not covered may come to load one that is. */
export interface StoredModule {
  /** From the workspace root. */
  readonly file: string;
  readonly format?: 'esm' | undefined;
  /** A digest of its text. */
  readonly print: string;
  /** A digest of what loading it does besides declaring, and of what it imports once it is compiled. */
  readonly loading: string;
  /** These are for a covered module: its shape, and Babel's counters or V8's ranges for each evaluation. */
  readonly shape?: Shape | undefined;
  readonly counters?: PackedCounters | undefined;
  readonly evaluations?: readonly PackedRanges[] | undefined;
  /** The length of the wrapper that Jest 29 puts before the code. */
  readonly offset?: number | undefined;
}

/** What a worker tells the main process about a module. */
export interface LoadedModule {
  readonly path: string;
  readonly format: Format;
  readonly imports: string;
}

/** A compiler drops an import that only types use, so an edit to a function that never runs may add a module. */
export function importsOf(compiled: string): string {
  const found = compiled.matchAll(/\b(?:require\(|from|import)\s*(["'])([^"'\n]+)\1/g);
  return shortDigest(Array.from(found, ([, , specifier]) => specifier).join('\0'));
}

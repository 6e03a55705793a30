import type { Judgement } from '@nx-impact/core/verify';

/**
 * - `notice`: `files` end differently under the two versions.
 * - `miss`: `files` call the function, and end alike.
 * - `none`: no test calls it.
 * - `unknown`: some test that may call it failed, was stopped, or had no time.
 */
export interface TestNotice {
  readonly status: 'notice' | 'miss' | 'none' | 'unknown';
  readonly files: readonly string[];
}

export type VerifiedFunction = Judgement & {
  readonly id: string;
  readonly file: string;
  /** In the new version, or for a removed function in the old. */
  readonly line: number;
  /** Only where it differs. */
  readonly tests?: TestNotice | undefined;
};

export interface Verification {
  /** Sorted by file and line. */
  readonly functions: readonly VerifiedFunction[];
}

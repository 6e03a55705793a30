import type { TargetId } from './test-target';

/**
 * Whether a file loads at all is the runner's business, and no model of that is complete. So a changed file is loaded
 * by at least one selected test, its witness, in each way in which it is loaded.
 */
export interface Loading {
  /** The file that has to be loaded. */
  readonly file: string;
  /** Equal for the tests that load the file alike, such as a digest of their compiler's settings. */
  readonly way: string;
  /** The line that explains the choice. It completes "The test loads `file`, …". */
  readonly why: string;
  readonly loader: Loader;
  /** False if the test may not get to the file, as when it is imported inside a function. */
  readonly certain: boolean;
}

/** A test file under one suite. */
export interface Loader {
  readonly test: string;
  readonly target: TargetId;
  /** The place of the suite in the request to select. */
  readonly suite: number;
  /** Whether the test is in the project of the file, which every run of affected projects includes. */
  readonly isNear?: boolean;
}

import type { Bench } from '../verifier';

export const SETTINGS_VARIABLE = 'NX_IMPACT_VERIFY';

/** What every thread of a harness finds in that variable. */
export interface Settings {
  readonly runner: string;
  readonly root: string;
  readonly temp: string;
  /** The time at which the clock stands for both versions. */
  readonly now: number;
}

/** The first request to a harness. */
export interface Job extends Bench {
  /** Absolute paths. */
  readonly files: readonly string[];
}

/** A runner's own limits are meant for an idle machine, and a test that ran into one would seem to notice a change. */
export const TEST_MILLISECONDS = 120_000;

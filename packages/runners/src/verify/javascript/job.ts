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

// The coverage that a record keeps. It holds digests, counts and the names of functions, and no text.
import { readFileSync } from 'node:fs';
import { attempt } from '@nx-impact/core/model';
import { shortDigest, type PackedCounters, type PackedRanges, type Shape } from '../../coverage';

export const STORED_VERSION = 1;

export interface StoredCoverage {
  readonly version: typeof STORED_VERSION;
  readonly provider: 'v8' | 'istanbul';
  readonly project: string;
  readonly environment: string;
  readonly covered: readonly CoveredModule[];
  readonly others: readonly OtherModule[];
}

/**
 * A module that the test loaded and that the report leaves out. An edit to it may still change which covered modules
 * load, or call into one. If it led to a covered module, it has the `effects` of its shape.
 */
export type OtherModule = readonly [id: string, print: string, effects?: string];

export interface CoveredModule {
  /** From the workspace root. */
  readonly id: string;
  readonly shape: Shape;
  /** The length of the wrapper. It is missing where Node ran the file as it is. */
  readonly offset?: number | undefined;
  readonly ranges?: PackedRanges | undefined;
  readonly counters?: PackedCounters | undefined;
}

export function textOf(path: string): string | undefined {
  return attempt(() => readFileSync(path, 'utf8'));
}

export function printOf(path: string): string {
  return shortDigest(JSON.stringify(textOf(path) ?? null));
}

// The skipped files of a task that have coverage in their records.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { attempt } from '@nx-impact/core/model';
import type { PlannedTask } from '../narrowing/plan';

/** What the stored coverage of every runner starts with. */
export interface StoredHeader {
  readonly version: string | number;
  readonly provider: string;
}

export interface Candidate<Stored> {
  /** From the workspace root. */
  readonly file: string;
  readonly stored: Stored;
}

/** The quickest comes first. Coverage that is damaged, or of another version or provider than `wanted`, is none. */
export function candidatesOf<Stored extends StoredHeader>(
  { skipped, skips = {} }: PlannedTask,
  wanted: Pick<Stored, 'version' | 'provider'>,
): Candidate<Stored>[] {
  const timeOf = (file: string) => skips[file]?.milliseconds ?? Number.MAX_SAFE_INTEGER;
  return skipped
    .toSorted((a, b) => timeOf(a) - timeOf(b))
    .flatMap((file) => {
      const path = skips[file]?.coverage;
      const stored = path && attempt((): Stored => JSON.parse(String(gunzipSync(readFileSync(path)))));
      const isWanted = stored && stored.version === wanted.version && stored.provider === wanted.provider;
      return isWanted ? [{ file, stored }] : [];
    });
}

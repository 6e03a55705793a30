import { resolve } from 'node:path';
import { announce } from '../narrowing/announce';
import type { Claim } from '../narrowing/claim';
import { reportOutcomes, wantsOutcomes } from '../outcome/channel';
import type { FileResult } from '../outcome/outcome';

export interface ProjectConfig {
  readonly root: string;
  readonly dir?: string;
  exclude: string[];
  typecheck: { readonly exclude: string[] };
}

interface Coverage {
  readonly enabled?: boolean;
  thresholds?: Record<string, unknown> | undefined;
}

interface TestFile {
  readonly filepath: string;
  readonly result?: { readonly state: string; readonly duration?: number };
  readonly prepareDuration?: number;
  readonly environmentLoad?: number;
  readonly setupDuration?: number;
  readonly collectDuration?: number;
}

/** What every version of Vitest has. */
export interface Vitest {
  readonly config: { passWithNoTests: boolean; readonly coverage: Coverage };
  readonly coverageProvider?: { readonly options?: Coverage } | null;
  readonly state: { getFiles(): TestFile[] };
}

let skippedPaths: ReadonlySet<string> | undefined;

/** Prepares the run, once however many projects ask, and returns the absolute paths to skip. */
export function begin(vitest: Vitest, claim: Claim): ReadonlySet<string> {
  if (skippedPaths) return skippedPaths;
  const { selected, skipped, dropsThresholds } = claim.task;
  const skips = claim.mode === 'narrow' && skipped.length > 0;
  announce(claim, skipped.length, selected.length + skipped.length || undefined);
  // Nx's executor keeps Vitest's reporters to itself, so the results are read when the process ends.
  if (wantsOutcomes(claim))
    process.once('exit', () => reportOutcomes(claim, vitest.state.getFiles().map(toResult)));
  if (skips) vitest.config.passWithNoTests = true;
  if (skips && dropsThresholds) {
    for (const coverage of [vitest.config.coverage, vitest.coverageProvider?.options])
      if (coverage) coverage.thresholds = undefined;
  }
  return (skippedPaths = new Set(skips ? skipped.map((file) => resolve(claim.root, file)) : []));
}

function toResult(file: TestFile): FileResult {
  const { prepareDuration, environmentLoad, setupDuration, collectDuration, result } = file;
  const stages = [prepareDuration, environmentLoad, setupDuration, collectDuration, result?.duration];
  return {
    path: file.filepath,
    failed: result?.state === 'fail',
    milliseconds: stages.reduce((sum: number, stage) => sum + (stage ?? 0), 0),
  };
}

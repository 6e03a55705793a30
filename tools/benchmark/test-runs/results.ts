// What the benchmark has measured so far. Each lane has a file of its own, so that lanes may run side by side.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sync as writeAtomically } from 'write-file-atomic';

export const LANES = ['nx', 'affected', 'run', 'cold'] as const;
export type Lane = (typeof LANES)[number];

export const LANE_NAMES: Readonly<Record<Lane, string>> = {
  nx: 'Nx alone',
  affected: 'nx affected with nx-impact',
  run: 'nx-impact run',
  cold: 'nx affected with nx-impact, no cache',
};

export interface Commit {
  readonly id: string;
  readonly subject: string;
  /** Whether Nx alone starts a test task for it. The others are applied, and not timed. */
  readonly runsTests: boolean;
}

export interface History {
  readonly target: string;
  /** The parent of the first commit. */
  readonly start: string;
  /** What the checkout has committed after the last one, such as a mended lockfile. It is applied first. */
  readonly preparations: readonly string[];
  /** The oldest first. */
  readonly commits: readonly Commit[];
}

export interface Times {
  readonly wall: number;
  readonly cpu: number;
  readonly passed: boolean;
}

export interface Progress {
  /** The commit of the lane's clone after its last finished step. */
  readonly head: string;
  /** The run of every test at the start, which fills the caches. */
  readonly full?: Times | undefined;
  /** By commit. Null is for one that is not timed. */
  readonly steps: Readonly<Record<string, Times | null>>;
}

export class Results {
  constructor(readonly folder: string) {}

  history(): History | undefined {
    return this.read('history');
  }

  progress(lane: Lane): Progress | undefined {
    return this.read(lane);
  }

  save(name: Lane | 'history', content: Progress | History): void {
    writeAtomically(join(this.folder, `${name}.json`), JSON.stringify(content, undefined, 2));
  }

  private read<Content>(name: string): Content | undefined {
    const file = join(this.folder, `${name}.json`);
    return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
  }
}

// Before 3.1, Vitest gives a plugin no access to its final settings, and Nx's executor overrides an `exclude` that a
// plugin sets. But a sequencer is handed both Vitest itself and the files that are about to run.
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { attempt } from '@nx-impact/core/model';
import { say } from '../../narrowing/announce';
import { runOf } from './run';
import type { Sequencer, Specification, Vitest } from './running';
import type { Task } from './task';

type Shuffle = boolean | { readonly files?: boolean };

export interface ViteConfig {
  readonly root?: string;
  test?: {
    sequence?: { readonly sequencer?: new (vitest: Vitest) => Sequencer; readonly shuffle?: Shuffle };
  };
}

/** Does nothing where Vitest has the `configureVitest` hook. */
export function enterOldVitest(config: ViteConfig, task: Task): void {
  const manifest = manifestOfOldVitest(config.root ?? '.');
  if (!manifest) return;
  const load = (name: string) => import(pathToFileURL(createRequire(manifest).resolve(name)).href);
  const test = (config.test ??= {});
  const { sequencer: own, shuffle } = test.sequence ?? {};

  class TaskSequencer implements Sequencer {
    constructor(private readonly vitest: Vitest) {}

    async shard(files: Specification[]) {
      return (await this.original()).shard(files);
    }

    async sort(files: Specification[]) {
      const shuffles = !own && shufflesFiles(this.vitest, shuffle);
      const sort = async (some: Specification[]) =>
        shuffles ? this.shuffle(some) : (await this.original()).sort(some);
      return runOf(this.vitest, task).schedule(files, { sort, isDefault: !own && !shuffles });
    }

    private async original(): Promise<Sequencer> {
      const Original = own ?? (await load('vitest/node')).BaseSequencer;
      return new Original(this.vitest);
    }

    /** Vitest neither exports the sequencer that shuffles, nor chooses and prints a seed for any other. */
    private async shuffle(files: Specification[]): Promise<Specification[]> {
      const { sequence } = this.vitest.config;
      if (sequence.seed === undefined) say(`shuffling with the seed ${(sequence.seed = Date.now())}`);
      return (await load('@vitest/utils')).shuffle(files, sequence.seed);
    }
  }

  test.sequence = { ...test.sequence, sequencer: TaskSequencer };
}

/** Of a setting with one value for files and one for tests, Vitest keeps only the second. */
function shufflesFiles(vitest: Vitest, configured: Shuffle | undefined): boolean {
  const flags = process.argv.filter((arg) => arg.startsWith('--sequence.shuffle.'));
  if (flags.some((flag) => /\.files(=true)?$/.test(flag))) return true;
  if (typeof configured === 'object') return Boolean(configured.files);
  return flags.length === 0 && Boolean(vitest.config.sequence.shuffle);
}

/** Where Vitest is not found, an old one runs every file. */
function manifestOfOldVitest(root: string): string | undefined {
  return attempt(() => {
    const installed = createRequire(resolve(root, 'index.js'));
    const isOld = /^([012]|3\.0)\./.test(installed('vitest/package.json').version);
    return isOld ? installed.resolve('vitest/package.json') : undefined;
  });
}

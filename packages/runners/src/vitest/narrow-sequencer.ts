// Before 3.1, Vitest gives a plugin no access to its final settings, and Nx's executor overrides an `exclude` that a
// plugin sets. But a sequencer is handed both Vitest itself and the files that are about to run.
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Claim } from '../narrowing/claim';
import { begin, type Vitest } from './narrow-run';

/** A project and the path of a test file. */
type Specification = readonly [unknown, string];

interface Sequencer {
  shard(files: Specification[]): Specification[] | Promise<Specification[]>;
  sort(files: Specification[]): Specification[] | Promise<Specification[]>;
}

export interface ViteConfig {
  readonly root?: string;
  test?: { sequence?: { readonly sequencer?: new (vitest: Vitest) => Sequencer } };
}

/** Does nothing where Vitest has the `configureVitest` hook. */
export function narrowThroughSequencer(config: ViteConfig, claim: Claim): void {
  const entry = entryOfOldVitest(config.root ?? '.');
  if (!entry) return;
  const test = (config.test ??= {});
  const own = test.sequence?.sequencer;

  class NarrowingSequencer implements Sequencer {
    constructor(private readonly vitest: Vitest) {}

    async shard(files: Specification[]) {
      return (await this.original()).shard(files);
    }

    async sort(files: Specification[]) {
      const skipped = begin(this.vitest, claim);
      return (await this.original()).sort(files.filter(([, path]) => !skipped.has(resolve(path))));
    }

    private async original(): Promise<Sequencer> {
      if (own) return new own(this.vitest);
      const { BaseSequencer } = await import(entry!);
      return new BaseSequencer(this.vitest);
    }
  }

  test.sequence = { ...test.sequence, sequencer: NarrowingSequencer };
}

function entryOfOldVitest(root: string): string | undefined {
  try {
    const installed = createRequire(resolve(root, 'index.js'));
    const isOld = /^([012]|3\.0)\./.test(installed('vitest/package.json').version);
    return isOld ? pathToFileURL(installed.resolve('vitest/node')).href : undefined;
  } catch {
    // Without the sequencer, an old Vitest runs every file.
    return undefined;
  }
}

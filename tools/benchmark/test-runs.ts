import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withoutCloud } from '@nx-impact/plugin/audit/cloud';
import { git, outputOf, program, run } from './commands';
import { race, type Contender } from './race';
import { adopt, clearCaches, scratchClone, scratchFolder } from './scratch';

export interface TestRunOptions {
  readonly target: string;
  readonly commits: readonly string[];
  readonly runs: number;
  readonly leaveOut?: readonly string[];
}

/** The real `nx affected` for real commits, with no task cached, with and without the plugin. */
export async function testRuns(checkout: string, options: TestRunOptions): Promise<void> {
  const plain = scratchClone(checkout, options.leaveOut);
  const adopted = scratchClone(checkout, options.leaveOut);
  for (const commit of options.commits.map((ref) => git(checkout, 'rev-parse', '--short', ref))) {
    git(plain, 'checkout', '--quiet', '--force', commit);
    // Adopting the plugin must not be part of the change, so the commit is applied on top of that.
    git(adopted, 'checkout', '--quiet', '--force', `${commit}^`);
    for (const file of [plain, adopted].map((root) => join(root, 'nx.json'))) {
      writeFileSync(file, withoutCloud(readFileSync(file, 'utf8')));
    }
    await adopt(adopted);
    const restored = join(scratchFolder(), 'impact');
    clearCaches(adopted);
    await outputOf(
      adopted,
      program(adopted, 'nx-impact', 'select', `--target=${options.target}`, '--base=HEAD^'),
    );
    // That selection saw only the adoption, which runs everything and so parses nothing.
    await outputOf(adopted, program(adopted, 'nx-impact', 'index'));
    cpSync(join(adopted, '.nx/impact'), restored, { recursive: true });
    git(adopted, 'cherry-pick', '--mainline=1', commit);

    const flags = [`--targets=${options.target}`, '--base=HEAD^', '--head=HEAD', '--output-style=static'];
    const contender = (name: string, root: string, cache?: string): Contender => ({
      name,
      run() {
        clearCaches(root);
        if (cache) cpSync(cache, join(root, '.nx/impact'), { recursive: true });
        const env = { NX_CACHE_DIRECTORY: '.nx/cache' };
        return run(root, program(root, 'nx', 'affected', ...flags), { env });
      },
    });
    const contenders = [
      contender('without the plugin', plain),
      contender('with the plugin, and no cache', adopted),
      contender("with the plugin, and the parent's .nx/impact", adopted, restored),
    ];
    await race(`nx affected at ${commit}`, contenders, options.runs, false);
  }
}

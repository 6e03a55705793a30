import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withoutCloud } from '@nx-impact/plugin/audit/cloud';
import { git, program, run } from './commands';
import { race } from './race';
import { adopt, clearCaches, scratchClone } from './scratch';

export interface TestRunOptions {
  readonly target: string;
  readonly commits: readonly string[];
  readonly runs: number;
  readonly leaveOut?: readonly string[];
}

/** The real `nx affected` for real commits, from no cache at all, with and without the plugin. */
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
    git(adopted, 'cherry-pick', '--mainline=1', commit);
    const flags = [`--targets=${options.target}`, '--base=HEAD^', '--head=HEAD', '--output-style=static'];
    const contenders = Object.entries({ 'without the plugin': plain, 'with the plugin': adopted }).map(
      ([name, root]) => ({
        name,
        run() {
          clearCaches(root);
          const env = { NX_CACHE_DIRECTORY: '.nx/cache' };
          return run(root, program(root, 'nx', 'affected', ...flags), { env });
        },
      }),
    );
    await race(`nx affected at ${commit}`, contenders, options.runs, false);
  }
}

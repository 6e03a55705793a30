import type { Command } from 'commander';
import type { ChangeRange } from '@nx-impact/core/model';
import { withExample, withRange, withTargets } from './flags';

interface Flags extends ChangeRange {
  readonly target?: string[];
  readonly shard?: string;
  readonly timings?: string;
  readonly atomized?: boolean;
  readonly dryRun?: boolean;
}

export function registerRun(program: Command): void {
  const command = withTargets(withRange(program.command('run')))
    .description('run the selected tests through Nx, starting only the projects that have some')
    .usage('[options] [-- arguments for nx run-many]')
    .argument('[nx-arguments...]')
    .option('--shard <i/n>', 'run one of n even parts of the selection')
    .option('--timings <file>', 'balance the shards by this output of nx-impact timings')
    .option('--atomized', 'hand Nx one task for each selected file, where it has them')
    .option('--dry-run', 'print the Nx commands, and start none');
  withExample(command, 'run --base origin/main -t test --shard 1/4 -- --parallel=2').action(
    async (nxArgs: string[], { target, shard, timings, atomized, dryRun, ...range }: Flags) => {
      const { parseShard, readTimings, run } = await import('@nx-impact/plugin/run');
      const options = {
        nxArgs,
        targets: target,
        shard: shard === undefined ? undefined : parseShard(shard),
        timings: timings === undefined ? undefined : readTimings(timings),
        atomized,
        dryRun,
      };
      process.exitCode = (await run(process.cwd(), range, options)) ? 0 : 1;
    },
  );
}

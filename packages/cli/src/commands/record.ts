import type { Command } from 'commander';
import { withExample, withTargets } from './flags';

interface Flags {
  readonly target?: string[];
}

export function registerRecord(program: Command): void {
  const record = withTargets(program.command('record'))
    .description('run the tests that have no record that holds, through Nx')
    .usage('[options] [-- arguments for nx run-many]')
    .argument('[nx-arguments...]');
  withExample(record, 'record -t test -- --parallel=2').action(async (nxArgs: string[], flags: Flags) => {
    const { record } = await import('@nx-impact/plugin/run');
    process.exitCode = (await record(process.cwd(), { targets: flags.target, nxArgs })) ? 0 : 1;
  });

  const timings = withTargets(program.command('timings')).description(
    'print how long each recorded test file takes, as JSON for run --timings',
  );
  withExample(timings, 'timings --target test').action(async ({ target }: Flags) => {
    const { recordedTimings } = await import('@nx-impact/plugin/run');
    const milliseconds = Object.fromEntries(await recordedTimings(process.cwd(), target));
    console.log((await import('../reports/inert')).inertJson({ schemaVersion: 1, milliseconds }));
  });
}

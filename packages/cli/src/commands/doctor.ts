import type { Command } from 'commander';
import type { DoctorFlags } from '../doctor/doctor';
import { withExample, withTargets } from './flags';

export function registerDoctor(program: Command): void {
  withExample(withTargets(program.command('doctor')), 'doctor --target test')
    .description('say for each test target whether it is narrowed, and if not, how to fix that')
    .option('--json', 'print JSON')
    .action(async (flags: DoctorFlags) => {
      await (await import('../doctor/doctor')).doctor(flags);
      if (!flags.json) (await import('../doctor/config-errors')).printConfigErrors();
    });
}

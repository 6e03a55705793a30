import type { Command } from 'commander';
import type { Revisions } from '../review/gate';
import type { ReportFlags } from '../review/publish';
import { withExample, withRevisions } from './flags';
import { withReports } from './report-flags';

export function registerGate(program: Command): void {
  const command = program.command('gate').description('fail if a change makes the coupling worse');
  withExample(withReports(withRevisions(command)), 'gate --base origin/main').action(
    async (flags: Revisions & ReportFlags) => {
      const { gateChange } = await import('../review/gate');
      const { publish } = await import('../review/publish');
      await publish(await gateChange(process.cwd(), flags), flags);
    },
  );
}

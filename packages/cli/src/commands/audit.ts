import type { Command } from 'commander';
import { wholeNumber, withExample, withTargets } from './flags';

interface Flags {
  readonly count: number;
  readonly seed: number;
  readonly target?: string[];
  readonly json?: boolean;
}

const MAX_COUNT = 1000;

export function registerAudit(program: Command): void {
  const command = program
    .command('audit')
    .description(
      'break functions in a scratch copy, and report any failing test that would have been skipped',
    )
    .option('--count <n>', 'how many functions to break', wholeNumber(1, MAX_COUNT), 30)
    .option('--seed <n>', 'picks the sample', wholeNumber(0), 1)
    .option('--json', 'print JSON');
  withExample(withTargets(command), 'audit --count 50 --seed 7').action(async (flags: Flags) => {
    const { audit } = await import('@nx-impact/plugin/audit');
    const { auditReport, auditText, failureOutputs } = await import('../reports/audit');
    const { inertJson } = await import('../reports/inert');
    const { count, seed, target: targets } = flags;
    const progress = (message: string) => console.error(message);
    const result = await audit({ cwd: process.cwd(), count, seed, targets, progress });
    for (const output of failureOutputs(result)) console.error(output);
    const report = auditReport(result, seed);
    console.log(flags.json ? inertJson(report) : auditText(report));
    if (report.misses.length > 0) process.exitCode = 1;
    else if (!report.control) process.exitCode = 2;
  });
}

import { type Command, InvalidArgumentError } from 'commander';
import { withExample, withTargets } from './flags';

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
    .option('--count <number>', 'how many functions to break', between(1, MAX_COUNT), 30)
    .option('--seed <number>', 'picks the sample', between(0, Number.MAX_SAFE_INTEGER), 1)
    .option('--json', 'print JSON');
  withExample(withTargets(command), 'audit --count 50 --seed 7').action(async (flags: Flags) => {
    const { audit } = await import('@nx-impact/plugin/audit/audit');
    const { auditReport, auditText } = await import('../reports/audit');
    const { count, seed, target: targets } = flags;
    const progress = (message: string) => console.error(message);
    const report = auditReport(await audit({ cwd: process.cwd(), count, seed, targets, progress }), seed);
    console.log(flags.json ? JSON.stringify(report, null, 2) : auditText(report));
    if (report.misses.length > 0) process.exitCode = 1;
    else if (!report.control) process.exitCode = 2;
  });
}

function between(least: number, most: number) {
  return (text: string) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

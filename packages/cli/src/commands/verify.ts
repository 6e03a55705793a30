import { InvalidArgumentError, Option, type Command } from 'commander';
import { DEFAULT_BUDGET_SECONDS, MAX_BUDGET_SECONDS } from '../verify/budget';
import type { VerifyFlags } from '../verify/verify';
import { list, wholeNumber, withExample, withRange, withTargets } from './flags';

const FAILING = ['differs', 'not-verified'];

export function budgetOption(): Option {
  return new Option('--budget <seconds>', 'the time that verifying may take in all')
    .argParser(wholeNumber(1, MAX_BUDGET_SECONDS))
    .default(DEFAULT_BUDGET_SECONDS);
}

function verdicts(value: string, previous?: readonly string[]): string[] {
  const all = list(value, previous);
  if (all.length > 0 && all.every((verdict) => FAILING.includes(verdict))) return all;
  throw new InvalidArgumentError(`Give ${FAILING.join(', ')} or both.`);
}

export function registerVerify(program: Command): void {
  const command = program
    .command('verify')
    .description('run the old and the new version of each changed function on the same inputs');
  withExample(withTargets(withRange(command)), 'verify --base main --fail-on differs')
    .option(
      '--fail-on <verdicts...>',
      'exit with 1 if a function gets one of these: differs, not-verified',
      verdicts,
    )
    .addOption(budgetOption())
    .option('--json', 'print JSON')
    .action(async (flags: VerifyFlags) => (await import('../verify/verify')).verifyCommand(flags));
}

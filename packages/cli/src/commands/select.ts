import type { Command } from 'commander';
import type { SelectFlags } from '../selection/select';
import { withExample, withRange, withTargets } from './flags';

export function registerSelect(program: Command): void {
  const select = program.command('select').description('list the test files that can observe the change');
  withExample(withTargets(withRange(select)), 'select --base main --target test')
    .option('--no-records', 'give the static answer, as if nothing were recorded')
    .option('--json', 'print JSON')
    .action(async (flags: SelectFlags) => (await import('../selection/select')).select(flags));

  const why = program
    .command('why')
    .description('show the chain from the change to a test, or say why the test is skipped')
    .argument('<test>', 'the path of a test file, or the end of it')
    // A flag that takes a list swallows a test that follows it.
    .showHelpAfterError('Name the test before any flag: nx-impact why total.spec.ts --target test');
  withExample(withTargets(withRange(why)), 'why libs/cart/src/total.spec.ts')
    .option('--no-records', 'give the static answer, as if nothing were recorded')
    .option('--json', 'print JSON')
    .action(async (test: string, flags: SelectFlags) => (await import('../selection/why')).why(test, flags));
}

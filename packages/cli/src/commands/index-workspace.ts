import type { Command } from 'commander';
import { withExample } from './flags';

export function registerIndex(program: Command): void {
  withExample(program.command('index'), 'index --watch')
    .description('index the working tree, and bring the configured export up to date')
    .option('--watch', 'do so again after every save')
    .option('--lsp', 'ask language servers about unresolved and ambiguous references')
    .option('--json', 'print JSON')
    .action(async (flags) => (await import('../queries/index-workspace')).indexWorkspace(flags));
}

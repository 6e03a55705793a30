import type { Command } from 'commander';
import { withExample } from './flags';

export function registerMcp(program: Command): void {
  withExample(program.command('mcp'), 'mcp ../shop')
    .description('serve the queries to a coding agent, over standard input and output')
    .argument('[folder]', 'a folder of the workspace (default: the current one)')
    .action(async (folder = '.') => (await import('../mcp/server')).serve(folder));
}

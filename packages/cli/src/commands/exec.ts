import type { Command } from 'commander';
import { withExample } from './flags';

export function registerExec(program: Command): void {
  const exec = program
    .command('exec')
    .description("start a target's pytest so that it finds the plugin, which init arranges")
    .usage('-- <program> [arguments...]')
    .argument('<program>')
    .argument('[arguments...]');
  withExample(exec, 'exec -- uv run pytest -q').action(async (name: string, args: string[]) => {
    process.exitCode = await (await import('@nx-impact/runners/pytest')).execWithPlugin(name, args);
  });
}

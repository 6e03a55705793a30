import { Option, type Command } from 'commander';
import { wholeNumber, withExample, withRange, withTargets } from './flags';

export function withView(command: Command): Command {
  return command
    .option('--focus <name>', 'the neighbourhood of a symbol, a file, a project or a cluster')
    .option('--depth <n>', 'how many steps from the focus (default: 1)', wholeNumber(1))
    .option('--max-nodes <n>', 'cut the view at this many symbols (default: 30)', wholeNumber(2));
}

export function registerGraph(program: Command): void {
  const command = withView(program.command('graph'))
    .description("show symbols and their edges in Nx's viewer")
    .addOption(
      new Option('--affected', 'the changed symbols, leading to the selected tests').conflicts([
        'focus',
        'depth',
      ]),
    )
    .option('--file <path>', 'write .html or .json, and open no browser')
    .addOption(new Option('--json', 'print JSON, and open no browser').conflicts('file'))
    .action(async (flags) => (await import('../queries/graph')).graph(flags));
  const viewFlags = command.options.length;
  withExample(withTargets(withRange(command)), 'graph --focus Cart.total --depth 2');
  // As in `nx graph`, naming a change asks for the affected view.
  for (const option of command.options.slice(viewFlags))
    option.implies({ affected: true }).conflicts('focus');
}

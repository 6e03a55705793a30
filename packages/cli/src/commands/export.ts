import { Option, type Command } from 'commander';
import { withExample } from './flags';
import { withView } from './graph';

function withLayout(command: Command): Command {
  return command
    .option('--lines', 'write one record to a line')
    .option('--no-lines', 'write one compact line');
}

export function registerExport(program: Command): void {
  const exporting = withExample(program.command('export'), 'export --out graph.json --lines')
    .description('write the graph as node-link JSON, or a neighbourhood as DOT or Mermaid')
    .option('--out <file>', 'where to write (default: the export.out option, or standard output)')
    .addOption(new Option('--format <name>', '(default: json)').choices(['json', 'dot', 'mermaid']))
    .option('--cluster', 'add communities and hyperedges (default: the export.cluster option, or on)')
    .option('--no-cluster', 'leave them out')
    .action(async (flags) => (await import('../queries/export')).exportGraph(flags));
  withView(withLayout(exporting));

  const merging = withExample(program.command('merge'), 'merge web.json api.json --out all.json')
    .description('join exported graphs, or merge two against their ancestor as a git merge driver')
    .argument('<graphs...>', 'exported JSON files')
    .option('--out <file>', 'where to write (default: standard output)')
    .option('--ancestor <file>', 'the common ancestor of two graphs: what either deleted stays deleted')
    .action(async (files, flags) => (await import('../queries/merge')).merge(files, flags));
  withLayout(merging);
}

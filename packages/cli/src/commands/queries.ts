import type { Command } from 'commander';
import { wholeNumber, withExample } from './flags';

const SYMBOL = 'a name, an id such as src/cart.ts#Cart.total, a file, or file:line';

function query(program: Command, name: string, description: string, example: string): Command {
  return withExample(program.command(name), `${name} ${example}`)
    .description(description)
    .option('--json', 'print JSON');
}

export function registerQueries(program: Command): void {
  query(program, 'impact', 'list what depends on a symbol, and the tests reached', 'Cart.total --depth 2')
    .argument('<symbol>', SYMBOL)
    .option('--depth <n>', 'follow at most this many steps (default: all)', wholeNumber(1))
    .action(async (symbol, flags) => (await import('../queries/symbols')).impact(symbol, flags));

  query(program, 'refs', 'list the places that mention a symbol', 'libs/cart/src/cart.ts:12')
    .argument('<symbol>', SYMBOL)
    .action(async (symbol, flags) => (await import('../queries/symbols')).refs(symbol, flags));

  query(program, 'callees', 'list what a symbol calls', 'Cart.total')
    .argument('<symbol>', SYMBOL)
    .action(async (symbol, flags) => (await import('../queries/symbols')).callees(symbol, flags));

  query(program, 'path', 'show a shortest way in which one symbol depends on another', 'checkout add')
    .argument('<a>', SYMBOL)
    .argument('<b>', 'likewise')
    .action(async (a, b, flags) => (await import('../queries/symbols')).path(a, b, flags));

  query(program, 'outline', "print a file's skeleton", 'libs/cart/src/cart.ts')
    .argument('<file>', 'a source file')
    .action(async (file, flags) => (await import('../queries/outline')).outline(file, flags));

  query(
    program,
    'context',
    'list the files of a stack trace and what they import',
    '--trace failure.log --depth 1',
  )
    .requiredOption('--trace <file>', "a stack trace or a failing test's output, or - for standard input")
    .option('--depth <n>', 'follow at most this many imports (default: all)', wholeNumber(0))
    .option('--base <ref>', 'rank first what changed since this ref (default: NX_BASE, defaultBase, main)')
    .option('--max-tokens <n>', 'print the source, or outlines, that fit in this many tokens', wholeNumber(1))
    .action(async (flags) => (await import('../queries/context')).context(flags));

  query(
    program,
    'blueprint',
    'summarise the core modules and clusters within a budget',
    'cart --max-tokens 2000',
  )
    .argument('[project]', 'an Nx project (default: the whole workspace)')
    .option('--max-tokens <n>', 'print at most this many tokens', wholeNumber(1, 200_000), 4000)
    .action(async (project, flags) => (await import('../queries/blueprint')).blueprint(project, flags));

  query(program, 'clusters', 'list the groups of symbols that belong together', '--limit 50')
    .option(
      '--limit <n>',
      'list at most this many of each kind (default: 20, or all in JSON)',
      wholeNumber(1),
    )
    .action(async (flags) => (await import('../queries/clusters')).clusters(flags));

  query(program, 'stats', 'show what the index captured, and the top hotspots', '--json').action(
    async (flags) => (await import('../queries/stats')).stats(flags),
  );
}

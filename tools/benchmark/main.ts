import { resolve } from 'node:path';
import { Command, Option } from 'commander';
import { generateWorkspace } from './generate';
import { overhead } from './overhead';
import { scale, speed } from './speed';
import { LANES, testRuns } from './test-runs';

const benchmark = new Command('npm run benchmark --');
const count = (text: string) => Number.parseInt(text, 10);
const target = ['--target <name>', 'the test target', 'test'] as const;
const leaveOut = [
  '--leave-out <paths...>',
  'files not to check out, such as those whose content the checkout lacks',
] as const;
const seed = ['--seed <number>', 'the seed of the generator', count, 1] as const;

function timed(name: string, description: string) {
  return benchmark
    .command(name)
    .description(description)
    .option('--runs <count>', 'warm runs', count, 5)
    .option('--cold-runs <count>', 'runs with no cache', count, 1);
}

timed('speed <checkout>', 'time select against its peers')
  .option(...target)
  .option('--record', 'record all tests before the warm runs')
  .option('--domino <binary>', 'include domino')
  .option('--jest <config>', 'include jest --findRelatedTests, with this config of the checkout')
  .option('--vitest <config>', 'include vitest related, with this config of the checkout')
  .option(...leaveOut)
  .action(speed);

benchmark
  .command('overhead <checkout>')
  .description('time what the plugin adds to other Nx commands')
  .option('--runs <count>', 'runs of each', count, 5)
  .option(...leaveOut)
  .action(overhead);

timed('scale', 'time select in generated workspaces')
  .option('--files <counts>', 'their sizes', (text) => text.split(',').map(count), [5000, 50_000])
  .option(...seed)
  .action(scale);

benchmark
  .command('test-runs <checkout>')
  .description('time the real test commands of past commits, with and without the plugin')
  .option('--commits <count>', 'how many commits that run a test', count, 20)
  .option('--cold-commits <count>', 'how many of the quickest to time with no cache too', count, 20)
  .option('--until <ref>', 'the last of them; what the checkout has after it is applied first', 'HEAD')
  .option('--folder <path>', 'for the clones and the results (default: tmp/test-runs/<checkout>)')
  .addOption(new Option('--lanes <names...>', 'the contenders to time now').choices(LANES).default(LANES))
  .option('--chart <file>', 'draw the result as SVG')
  .option('--name <text>', 'what the chart calls the repository')
  .addOption(new Option('--clock <kind>', 'what the chart shows').choices(['wall', 'cpu']).default('wall'))
  .option(...target)
  .option(...leaveOut)
  .action(testRuns);

benchmark
  .command('generate <folder>')
  .description('write a generated workspace, to profile in')
  .option('--files <count>', 'its size', count, 5000)
  .option(...seed)
  .action((folder, options) => generateWorkspace(resolve(folder), options.files, options.seed));

// Scratch folders are removed on exit, which a signal alone would skip.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(2));
void benchmark.parseAsync();

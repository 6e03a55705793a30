import type { Command } from 'commander';
import { wholeNumber, withExample, withTargets } from './flags';

interface Flags {
  readonly commits: number;
  readonly head: string;
  readonly target?: string[];
  readonly json?: boolean;
}

const MAX_COMMITS = 1000;

export function registerReplay(program: Command): void {
  const command = program
    .command('replay')
    .description('show what the last commits would have selected, against what Nx runs')
    .option('--commits <n>', 'how many commits', wholeNumber(1, MAX_COMMITS), 20)
    .option('--head <ref>', 'the newest of them', 'HEAD')
    .option('--json', 'print JSON');
  withExample(withTargets(command), 'replay --commits 50 --head origin/main').action(async (flags: Flags) => {
    const { replay } = await import('@nx-impact/plugin/replay');
    const { progressLine, replayText } = await import('../reports/replay');
    const { inertJson } = await import('../reports/inert');
    const result = await replay({
      cwd: process.cwd(),
      head: flags.head,
      count: flags.commits,
      targets: flags.target,
      progress: (progress) => console.error(progressLine(progress)),
    });
    console.log(flags.json ? inertJson({ schemaVersion: 1, ...result }) : replayText(result));
  });
}

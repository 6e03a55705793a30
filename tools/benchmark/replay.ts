import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Selection } from '@nx-impact/core/model/selection';
import { git, outputOf, program } from './commands';
import { countsOf, replayReport, type Replayed } from './replay-report';
import { scratchClone } from './scratch';

export interface ReplayOptions {
  readonly target: string;
  readonly commits: number;
  readonly out: string;
  readonly leaveOut?: readonly string[];
}

const range = ['--base=HEAD^', '--head=HEAD', '--json'];

/** Checks out each of the last commits, and asks both Nx and `select` what it affects. */
export async function replay(
  checkout: string,
  { target, commits, out, leaveOut }: ReplayOptions,
): Promise<void> {
  const root = scratchClone(checkout, leaveOut);
  const log = git(
    root,
    'log',
    '--first-parent',
    '--min-parents=1',
    `--max-count=${commits}`,
    '--format=%H %s',
  );
  const results: Replayed[] = [];
  mkdirSync(out, { recursive: true });
  for (const [, commit, subject] of log.matchAll(/^(\w+) ?(.*)$/gm)) {
    const file = join(out, `${commit}.json`);
    const earlier: Replayed | undefined = existsSync(file)
      ? JSON.parse(readFileSync(file, 'utf8'))
      : undefined;
    // Nx takes most of the time, and its answer for a commit does not change.
    let nxProjects = earlier?.target === target ? earlier.nxProjects : undefined;
    let selection: Selection | undefined, error: string | undefined;
    try {
      git(root, 'checkout', '--quiet', '--force', commit!);
      const affected = program(
        root,
        'nx',
        'show',
        'projects',
        '--affected',
        `--with-target=${target}`,
        ...range,
      );
      nxProjects ??= JSON.parse((await outputOf(root, affected)).trim().split('\n').at(-1)!);
      selection = JSON.parse(
        await outputOf(root, program(root, 'nx-impact', 'select', `--target=${target}`, ...range)),
      );
    } catch (cause) {
      error = (cause as Error).message;
    }
    const result = { commit: commit!, subject: subject!, target, nxProjects, selection, error };
    const counts = countsOf(result);
    writeFileSync(file, JSON.stringify({ counts, ...result }, null, 1));
    results.push(result);
    const verdict = counts ? `${counts.selected} selected, Nx ${counts.nx}, of ${counts.all}` : error;
    console.error(`${commit!.slice(0, 9)} ${verdict}: ${subject}`);
  }
  console.log(replayReport(results));
}

import { git, program, run } from '../commands';
import type { Commit, History } from './results';

export interface HistoryOptions {
  readonly target: string;
  readonly commits: number;
  readonly until: string;
}

/** The last commits for which Nx alone starts the target, by the project graph of `root` as it is checked out. */
export async function findHistory(root: string, options: HistoryOptions): Promise<History> {
  const { target, until } = options;
  const log = git(root, 'log', '--first-parent', '--min-parents=1', '--format=%h %s', until).split('\n');
  const commits: Commit[] = [];
  for (const line of log) {
    if (commits.filter(({ runsTests }) => runsTests).length === options.commits) break;
    const [id = '', ...words] = line.split(' ');
    const flags = ['--affected', '--json', `--withTarget=${target}`, `--base=${id}^`, `--head=${id}`];
    const env = { NX_FORCE_REUSE_CACHED_GRAPH: String(commits.length > 0) };
    const { stdout, failure } = await run(root, program(root, 'nx', 'show', 'projects', ...flags), { env });
    if (failure) throw new Error(`Nx cannot say what ${id} affects: ${failure}`);
    commits.unshift({ id, subject: words.join(' '), runsTests: !/^\[\]$/m.test(stdout) });
  }
  const [first] = commits;
  if (!first) throw new Error(`${until} has no parent to compare it with.`);
  const preparations = git(root, 'rev-list', '--reverse', `${until}..HEAD`).split('\n').filter(Boolean);
  return { target, start: git(root, 'rev-parse', `${first.id}^`), preparations, commits };
}

// Real edits of a project: what past commits did to its code, undone in the working tree.
import { spawnSync } from 'node:child_process';

export interface PastEdit {
  readonly commit: string;
  /** Undoes the commit's changes to the source and to its tests. A runner may write no report if a test fails. */
  readonly patch: Buffer;
}

const SCRIPT = /\.[cm]?[jt]sx?$/;
const SETTINGS = /\.config\.|test-setup\./;
const NOT_SOURCE = /\.(spec|test|cy|mock|d)\.|(^|\/)(mocks|fixtures|specs?|tests?|perf|schematics)\//;

function git(root: string, args: string[], input?: Buffer) {
  return spawnSync('git', args, { cwd: root, input, maxBuffer: 1 << 28 });
}

/** The latest first. It leaves out those that no longer apply, and those that touch more than `mostFiles` files of source. */
export function* pastEdits(root: string, folder: string, mostFiles: number): Generator<PastEdit, undefined> {
  const linesOf = (...args: string[]) => String(git(root, args).stdout).split('\n').filter(Boolean);
  for (const commit of linesOf('log', '--no-merges', '--format=%h', '--', folder)) {
    const range = ['--no-renames', commit, `${commit}^`, '--'];
    const changed = linesOf('diff', '--name-only', ...range, folder);
    const files = changed.filter((file) => SCRIPT.test(file) && !SETTINGS.test(file));
    const sources = files.filter((file) => !NOT_SOURCE.test(file));
    if (sources.length === 0 || sources.length > mostFiles) continue;
    const patch = git(root, ['diff', '--binary', ...range, ...files]).stdout;
    if (git(root, ['apply', '--check'], patch).status === 0) yield { commit, patch };
  }
}

/** Calls `action` with the edit in place. */
export function withEdit<Result>(root: string, { commit, patch }: PastEdit, action: () => Result): Result {
  const apply = (...flags: string[]) => {
    const { status, stderr } = git(root, ['apply', ...flags], patch);
    if (status !== 0) throw new Error(`The edit of ${commit} does not fit the checkout: ${stderr}`);
  };
  apply();
  try {
    return action();
  } finally {
    apply('--reverse');
  }
}

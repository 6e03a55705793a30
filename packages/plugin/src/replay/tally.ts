import { posix } from 'node:path';
import type { ReasonKind, SelectedTest, Selection, TargetSelection } from '@nx-impact/core/model';
import { taskName } from '../tasks/task-id';
import type { PastCommit } from './history';

/** Numbers of test files. Those of a target that cannot be narrowed are not known, and are in none. */
export interface Counts {
  readonly all: number;
  /** In the tasks that `nx affected` starts. */
  readonly nx: number;
  readonly selected: number;
  /** Selected, in a task that Nx does not start. */
  readonly beyondNx: number;
}

/** Reasons that are alike. */
export interface Cause {
  readonly kind: ReasonKind;
  /** What they have in common besides their kind: the name of the changed file, or the wording of a doubt. */
  readonly detail: string | null;
  /** The reason of one test that it selected. */
  readonly example: string;
  readonly commits: number;
  readonly testFiles: number;
}

export interface ReplayedCommit {
  readonly commit: string;
  readonly subject: string;
  readonly counts: Counts;
  /** The affected tasks that cannot be narrowed. */
  readonly wholeTargets: readonly string[];
  readonly causes: readonly Cause[];
}

export interface FailedCommit {
  readonly commit: string;
  readonly subject: string;
  readonly error: string;
}

export interface Replay {
  /** Sums over the commits. */
  readonly totals: Counts;
  /** The mean over the commits of each one's share of its test files, from 0 to 1. */
  readonly shares: Omit<Counts, 'all'>;
  /** Those that selected most come first. */
  readonly causes: readonly Cause[];
  readonly commits: readonly ReplayedCommit[];
  readonly failures: readonly FailedCommit[];
  readonly warnings: readonly string[];
}

/** These are what a selection is for, so one file's name would say nothing that a team could act on. */
const ORDINARY: readonly ReasonKind[] = ['uses', 'test-changed', 'witness'];
const PATH = /[^\s,]*[./][^\s,]*[^\s,.:]/g;

export function tallyCommit(
  { commit, subject }: PastCommit,
  selection: Selection,
  startedByNx: readonly TargetSelection[],
): ReplayedCommit {
  const filesOf = (targets: readonly TargetSelection[]) =>
    new Set(targets.flatMap(({ selected, skipped }) => [...selected, ...skipped]));
  const ofNx = filesOf(startedByNx);
  // A file that several targets run counts once.
  const reasons = new Map(selection.tests.map(({ file, reason }) => [file, reason]));
  const causes = Array.from(reasons.values(), (reason): Cause => {
    return { kind: reason.kind, detail: detailOf(reason), example: reason.message, commits: 1, testFiles: 1 };
  });
  return {
    commit,
    subject,
    counts: {
      all: filesOf(selection.targets).size,
      nx: ofNx.size,
      selected: reasons.size,
      beyondNx: [...reasons.keys()].filter((file) => !ofNx.has(file)).length,
    },
    wholeTargets: selection.wholeTargets.map(taskName),
    causes: summed(causes).map((cause) => ({ ...cause, commits: 1 })),
  };
}

export function tally(commits: readonly ReplayedCommit[]): Pick<Replay, 'totals' | 'shares' | 'causes'> {
  const counts = commits.map((each) => each.counts).filter(({ all }) => all > 0);
  const total = (key: keyof Counts) => counts.reduce((sum, count) => sum + count[key], 0);
  const share = (key: keyof Counts) =>
    counts.reduce((sum, count) => sum + count[key] / count.all / counts.length, 0);
  return {
    totals: { all: total('all'), nx: total('nx'), selected: total('selected'), beyondNx: total('beyondNx') },
    shares: { nx: share('nx'), selected: share('selected'), beyondNx: share('beyondNx') },
    causes: summed(commits.flatMap(({ causes }) => causes)),
  };
}

function detailOf({ kind, message, chain: [origin] }: SelectedTest['reason']): string | null {
  // A doubt selects tests whatever the change is, so its files say less than its words.
  if (kind === 'widened') return message.replace(PATH, '…');
  return origin && !ORDINARY.includes(kind) ? posix.basename(origin.file) : null;
}

function summed(causes: readonly Cause[]): Cause[] {
  const sums = new Map<string, Cause>();
  for (const cause of causes) {
    const key = `${cause.kind} ${cause.detail}`;
    const sum = sums.get(key) ?? { ...cause, commits: 0, testFiles: 0 };
    sums.set(key, {
      ...sum,
      commits: sum.commits + cause.commits,
      testFiles: sum.testFiles + cause.testFiles,
    });
  }
  return [...sums.values()].sort((a, b) => b.testFiles - a.testFiles);
}

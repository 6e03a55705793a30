import { posix } from 'node:path';
import type { Reason, Selection } from '@nx-impact/core/model/selection';

export interface Replayed {
  readonly commit: string;
  readonly subject: string;
  readonly target: string;
  readonly nxProjects: readonly string[] | undefined;
  readonly selection: Selection | undefined;
  readonly error: string | undefined;
}

/** Of test files, except `wholeTargets`: the files of a target that cannot be narrowed are not known. */
export interface Counts {
  readonly all: number;
  readonly nx: number;
  readonly selected: number;
  /** Selected, in a project that Nx calls unaffected. */
  readonly beyondNx: number;
  readonly wholeTargets: number;
}

const causesShown = 15;

export function countsOf({ selection, nxProjects }: Replayed): Counts | undefined {
  if (!selection || !nxProjects) return undefined;
  const filesOf = (targets: Selection['targets']) =>
    new Set(targets.flatMap(({ selected, skipped }) => [...selected, ...skipped]));
  const nx = filesOf(selection.targets.filter(({ project }) => nxProjects.includes(project)));
  const selected = [...new Set(selection.tests.map(({ file }) => file))];
  return {
    all: filesOf(selection.targets).size,
    nx: nx.size,
    selected: selected.length,
    beyondNx: selected.filter((file) => !nx.has(file)).length,
    wholeTargets: selection.wholeTargets.length,
  };
}

/** Markdown: the shares, and what selected tests other than a use of the changed code. */
export function replayReport(results: readonly Replayed[]): string {
  const counts = results.flatMap((result) => countsOf(result) ?? []).filter(({ all }) => all > 0);
  const share = (key: keyof Counts) =>
    (100 * counts.reduce((sum, count) => sum + count[key] / count.all, 0)) / counts.length;
  const causes = new Map<string, { commits: Set<string>; tests: number }>();
  for (const { commit, selection } of results) {
    for (const { reason } of selection?.tests ?? []) {
      if (reason.kind === 'uses' || reason.kind === 'test-changed') continue;
      const { commits, tests } = causes.get(causeOf(reason)) ?? { commits: new Set<string>(), tests: 0 };
      causes.set(causeOf(reason), { commits: commits.add(commit), tests: tests + 1 });
    }
  }
  const commonest = [...causes].sort(([, a], [, b]) => b.tests - a.tests).slice(0, causesShown);
  return [
    `Commits counted: ${counts.length} of ${results.length}. With a whole target: ${counts.filter((count) => count.wholeTargets).length}.`,
    `Mean share of test files: ${share('selected').toFixed(1)}% selected, against ${share('nx').toFixed(1)}% by Nx.`,
    `Selected outside Nx's projects: ${share('beyondNx').toFixed(1)}%.`,
    '',
    '| Reason | Changed file | Commits | Test files |',
    '|---|---|---|---|',
    ...commonest.map(([cause, { commits, tests }]) => `| ${cause} | ${commits.size} | ${tests} |`),
  ].join('\n');
}

function causeOf({ kind, chain }: Reason) {
  return `${kind} | ${posix.basename(chain[0]?.file ?? '')}`;
}

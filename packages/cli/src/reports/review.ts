import type { GateException, Selection, Verdict } from '@nx-impact/core/model';
import type { UnrunFunction } from '@nx-impact/core/verify';
import type { Estimate } from '@nx-impact/plugin/run';
import { againstNx } from '@nx-impact/plugin/tasks';
import type { VerifiedFunction } from '@nx-impact/plugin/verify';
import { counted } from './counted';

/** What every report is made from. */
export interface Review {
  /** Commits. The head is undefined for the working tree. */
  readonly base: string | undefined;
  readonly head: string | undefined;
  /** The workspace's folder within its repository, with a final slash, or empty. Code hosts need it in paths. */
  readonly folder: string;
  readonly verdict: Verdict;
  /** Undefined when only the gate ran. */
  readonly selection?: Selection;
  readonly saving?: Estimate;
  /** The changed functions that no test runs, as far as records show. */
  readonly unrun?: readonly UnrunFunction[];
  /** Only with `--verify`. */
  readonly verified?: readonly VerifiedFunction[] | undefined;
}

export const UNRUN_TITLE = 'Changed functions that no recorded test runs';

export function verdictSentence({ verdict: { passed, findings } }: Review): string {
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const tally = `${counted(errors, 'error')}, ${counted(findings.length - errors, 'warning')}`;
  return `Coupling gate ${passed ? 'passed' : 'failed'}${findings.length > 0 ? `: ${tally}` : ''}`;
}

export function impactSentence({ base, head, verdict: { impact } }: Review): string {
  const [from, to] = [base, head].map((commit) => commit?.slice(0, 9) ?? 'the working tree');
  const dependents = `${counted(impact.dependentSymbols, 'symbol')} ${impact.dependentSymbols === 1 ? 'depends' : 'depend'}`;
  return `From ${from} to ${to}: ${dependents} on ${counted(impact.changedSymbols, 'changed symbol')}.`;
}

export function testCounts({ tests, targets }: Selection): { selected: number; total: number } {
  const total = targets.reduce((sum, { selected, skipped }) => sum + selected.length + skipped.length, 0);
  return { selected: tests.length, total };
}

export function testsSentence(selection: Selection): string {
  const { selected, total } = testCounts(selection);
  const whole = selection.wholeTargets.length;
  return `${selected} of ${counted(total, 'test file')} selected${whole > 0 ? `, and ${counted(whole, 'whole target')}` : ''}`;
}

export function savingSentence({ nxAlone, savedMilliseconds, skippedByRecord }: Estimate): string {
  const byRecord = skippedByRecord > 0 ? `Records rule out ${skippedByRecord} more. ` : '';
  return byRecord + againstNx(nxAlone, savedMilliseconds);
}

export function staleSentence({ symbol, path }: GateException): string {
  return `The exception for ${symbol ?? path} is stale: nothing there breaks a rule. Remove it from nx.json.`;
}

export function notChecked({ verdict: { unchecked }, selection, verified }: Review): string[] {
  const { unresolvedReferences, unparsedFiles } = unchecked;
  const sentences = [];
  if (selection) {
    const { selected, total } = testCounts(selection);
    const ran = verified ? 'This review does not say whether the tests pass.' : 'This review ran no tests.';
    sentences.push(`${ran} The selection skips ${counted(total - selected, 'test file')}.`);
  }
  if (unresolvedReferences > 0) {
    sentences.push(
      `The gate left out ${counted(unresolvedReferences, 'unresolved reference')} in the changed files.`,
    );
  }
  return [
    ...sentences,
    ...unparsedFiles.map(({ file, reason }) => `The gate left out ${file}: ${reason}`),
    ...(selection?.warnings ?? []),
  ];
}

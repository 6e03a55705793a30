import type {
  DecidedTest,
  NarrowableTarget,
  ReasonKind,
  TargetSelection,
  TestTarget,
} from '@nx-impact/core/model';
import { judgeForwarded } from '@nx-impact/runners/narrowing';
import type { Analysis } from '../analysis/analyse';
import { taskName } from './task-id';

/** A target's verdict, with what it takes to run it. Its selected files have the likeliest failures first. */
export interface RunTarget
  extends TargetSelection, Pick<NarrowableTarget, 'carriesCoverage' | 'writesReports'> {
  /** Whether a record may skip one of its files, on this machine or another. */
  readonly usesRecords?: boolean | undefined;
  /** The selected files that have failed with what they depend on now. */
  readonly failed?: readonly string[] | undefined;
  /** The skipped files that would run but for their records. */
  readonly byRecord?: readonly string[] | undefined;
  /** Why some of the selected files run whatever the change is. */
  readonly remark?: string | undefined;
  /** The skipped files that are another shard's. */
  readonly elsewhere?: readonly string[] | undefined;
  /** Set if its runner has nothing to do. A new file in `folders` may change that. It still owes the report of `reportKey`. */
  readonly idle?: { readonly folders: readonly string[]; readonly reportKey?: string } | undefined;
}

/** From evidence about the test itself, to mere doubt. */
const LIKELIEST_FIRST: readonly ReasonKind[] = [
  'test-changed',
  'uses',
  'observed',
  'reads',
  'loads',
  'types',
  'package',
];

export function runTargetsOf(analysis: Analysis, forwarded: readonly string[]): RunTarget[] {
  const described = new Map(analysis.targets.map((target) => [taskName(target), target]));
  const decided = new Map(analysis.targets.map((target) => [taskName(target), [] as DecidedTest[]]));
  for (const test of analysis.decisions) decided.get(taskName(test))?.push(test);
  const asksForCoverage = judgeForwarded(forwarded).coverage;

  return analysis.selection.targets.map((verdict) => {
    const all = decided.get(taskName(verdict)) ?? [];
    const tests = all.filter(({ decision }) => decision.runs);
    const target = described.get(taskName(verdict));
    const isEndToEnd = target?.kind === 'narrowable' && target.suites.some(({ endToEnd }) => endToEnd);
    return {
      ...verdict,
      ...traitsOf(target, verdict, asksForCoverage),
      remark: isEndToEnd ? whyUnskippable(tests) : undefined,
      selected: tests.toSorted(byLikelihood).map(({ file }) => file),
      byRecord: all.filter(isSkippedByRecord).map(({ file }) => file),
      failed: tests.filter(hasFailed).map(({ file }) => file),
    };
  });
}

function traitsOf(target: TestTarget | undefined, { records }: TargetSelection, asksForCoverage: boolean) {
  if (target?.kind !== 'narrowable') return {};
  const losesCoverage = (target.recordedAs ?? target).missingRecording !== undefined;
  const needsWhole = target.hasCoverageThresholds === true || losesCoverage;
  return {
    enforcesCoverage: target.enforcesCoverage || (asksForCoverage && needsWhole),
    carriesCoverage: target.carriesCoverage,
    writesReports: target.writesReports || asksForCoverage,
    usesRecords: records !== undefined && (target.records || Object.keys(records.held).length > 0),
  };
}

/** Only a complete record can skip an end-to-end test. A gap has a remedy, so it is named before a missing record. */
function whyUnskippable(tests: readonly DecidedTest[]): string | undefined {
  const incomplete = tests.filter(({ record }) => record?.state === 'stale' && record.gaps.length > 0);
  const unrecorded = tests.filter(({ record }) => record?.state === 'none');
  const [first, ...others] = [...incomplete, ...unrecorded];
  if (!first?.record) return undefined;
  const more = others.length > 0 ? `. "nx-impact doctor" has the causes for ${others.length} more` : '';
  return `${first.file} cannot be skipped, as ${first.record.why}${more}`;
}

export function isSkippedByRecord({ decision }: DecidedTest): boolean {
  return !decision.runs && decision.by === 'record';
}

function hasFailed({ record }: DecidedTest): boolean {
  return record?.state === 'failed';
}

/** Among equals the longest goes first, as runners do by themselves, so that no worker is left with it at the end. */
function byLikelihood(a: DecidedTest, b: DecidedTest): number {
  const timeOf = ({ record }: DecidedTest) => record?.milliseconds ?? 0;
  return rankOf(a) - rankOf(b) || timeOf(b) - timeOf(a) || (a.file < b.file ? -1 : 1);
}

function rankOf(test: DecidedTest): number {
  const { decision, record } = test;
  if (hasFailed(test)) return -1;
  if (record?.state === 'holds') return LIKELIEST_FIRST.length + 1;
  const rank = decision.runs ? LIKELIEST_FIRST.indexOf(decision.reason.kind) : -1;
  return rank < 0 ? LIKELIEST_FIRST.length : rank;
}

import { rules } from '@nx-impact/core/coupling';
import type { Finding, Selection } from '@nx-impact/core/model';
import { code, prose } from './inert';
import {
  impactSentence,
  notChecked,
  savingSentence,
  staleSentence,
  testsSentence,
  UNRUN_TITLE,
  verdictSentence,
  type Review,
} from './review';
import { verificationItems, verificationSentence } from './verification';

/** The first line of the report, by which a workflow finds its own comment again. */
const MARKER = '<!-- nx-impact -->';
/** In bytes. With the headings they stay below GitHub's limit of 65,536 characters for a comment. The functions take theirs from the tests. */
const BUDGET = {
  findings: 28_000,
  exceptions: 4_000,
  tests: 26_000,
  verified: 14_000,
  unrun: 4_000,
  notChecked: 5_000,
};
const MAX_UNFOLDED = 10;

export function markdownReport(review: Review): string {
  const { verdict, selection, saving, unrun = [], verified } = review;
  const shared = BUDGET.tests - (verified ? BUDGET.verified : 0) - (unrun.length > 0 ? BUDGET.unrun : 0);
  const exceptions = [
    ...verdict.staleExceptions.map((exception) => `- **stale** ${prose(staleSentence(exception))}`),
    ...verdict.excepted.map(
      ({ message, reason }) => `- **applied** ${prose(`${message} Reason: ${reason}`)}`,
    ),
  ];
  // An item never starts with a user's word, which could be read as a list of its own.
  const unchecked = notChecked(review).map((sentence) => `- ⚠ ${prose(sentence)}`);
  const blocks = [
    `${MARKER}\n## ${verdict.passed ? '✅' : '❌'} ${verdictSentence(review)}`,
    impactSentence(review),
    ...section('Findings', verdict.findings.map(findingItem), BUDGET.findings),
    ...section('Exceptions', exceptions, BUDGET.exceptions),
    ...(verified
      ? [`### ${verificationSentence(verified)}`, list(verificationItems(verified), BUDGET.verified)]
      : []),
    ...(selection
      ? [
          `### ${testsSentence(selection)}`,
          saving && savingSentence(saving),
          list(testItems(selection), shared),
        ]
      : []),
    ...section(
      UNRUN_TITLE,
      unrun.map(({ id }) => `- ${code(id)}`),
      BUDGET.unrun,
    ),
    ...section('Not checked', unchecked, BUDGET.notChecked),
  ];
  return blocks.filter(Boolean).join('\n\n');
}

function findingItem({ severity, rule, file, line, message, evidence }: Finding): string {
  return [
    `- **${severity}** ${code(rule)} at ${code(`${file}:${line}`)}: ${prose(message)} ${rules[rule].remedy}`,
    ...evidence.map((step) => `  - ${code(`${step.file}:${step.line}`)} ${prose(step.note)}`),
  ].join('\n');
}

function testItems({ tests, wholeTargets }: Selection): string[] {
  return [
    ...wholeTargets.map(
      ({ project, target, reason }) => `- ${code(`${project}:${target}`)} runs whole: ${prose(reason)}`,
    ),
    ...tests.map(({ file, reason }) => `- ${code(file)}: ${prose(reason.message)}`),
  ];
}

function section(title: string, items: readonly string[], budget: number): string[] {
  return items.length > 0 ? [`### ${title}`, list(items, budget)] : [];
}

/** As many whole items as fit, with the count of the rest. */
function list(items: readonly string[], budget: number): string {
  let used = 0;
  const shown = items.filter((item) => (used += Buffer.byteLength(item) + 1) <= budget);
  const rest = items.length - shown.length;
  const text = [...shown, ...(rest > 0 ? [`- and ${rest} more, which the JSON report lists`] : [])].join(
    '\n',
  );
  return items.length > MAX_UNFOLDED
    ? `<details><summary>Show ${items.length}</summary>\n\n${text}\n\n</details>`
    : text;
}

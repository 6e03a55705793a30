import colours from 'picocolors';
import { rules } from '@nx-impact/core/coupling';
import type { Finding, Selection } from '@nx-impact/core/model';
import { inertLine } from './inert';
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
import { verificationLines, verificationSentence } from './verification';

const MAX_TESTS = 20;

export function terminalReport(review: Review): string {
  const { verdict, selection, saving, unrun = [], verified } = review;
  const paint = verdict.passed ? colours.green : colours.red;
  const sections = [
    [paint(colours.bold(verdictSentence(review))), impactSentence(review)],
    ...verdict.findings.map(findingLines),
    section(
      'Excepted',
      verdict.excepted.map(({ message, reason }) => `${message} Reason: ${reason}`),
    ),
    section('Stale exceptions', verdict.staleExceptions.map(staleSentence)),
    verified
      ? [
          colours.bold(verificationSentence(verified)),
          ...verificationLines(verified).map((line) => `  ${line}`),
        ]
      : [],
    selection
      ? [
          colours.bold(testsSentence(selection)),
          ...indented(testLines(selection)),
          ...(saving ? [savingSentence(saving)] : []),
        ]
      : [],
    section(
      UNRUN_TITLE,
      unrun.map(({ id }) => id),
    ),
    section('Not checked', notChecked(review)),
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

function findingLines({ severity, rule, file, line, message, evidence }: Finding): string[] {
  const paint = severity === 'error' ? colours.red : colours.yellow;
  const steps = evidence.map((step) => `  ${step.file}:${step.line} ${step.note}`);
  return [
    `${paint(severity)} ${colours.bold(rule)} ${inertLine(`${file}:${line}`)}`,
    ...indented([message, ...steps, rules[rule].remedy]),
  ];
}

function testLines({ tests, wholeTargets }: Selection): string[] {
  const rest = tests.length - MAX_TESTS;
  return [
    ...tests.slice(0, MAX_TESTS).map(({ file, reason }) => `${file}: ${reason.message}`),
    ...(rest > 0 ? [`and ${rest} more, which nx-impact select lists`] : []),
    ...wholeTargets.map(({ project, target, reason }) => `${project}:${target} runs whole: ${reason}`),
  ];
}

function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [colours.bold(title), ...indented(lines)] : [];
}

function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${inertLine(line)}`);
}

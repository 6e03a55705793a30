import type { Finding } from '@nx-impact/core/model';
import { inertLine } from './inert';
import { staleSentence, type Review } from './review';
import { terminalReport } from './terminal';
import { annotationsOf } from './verification';

/** GitHub shows this many annotations of each level for a step, and drops the others without a word. */
const MAX_ANNOTATIONS = 10;

/** Workflow commands that annotate the lines concerned, followed by the terminal's report for the log. */
export function githubReport(review: Review): string {
  const { folder, verdict } = review;
  const annotation = (level: string, file: string, line: number, title: string, lines: readonly string[]) =>
    `::${level} file=${property(folder + file)},line=${line},title=nx-impact ${title}::` +
    data(lines.map(inertLine).join('\n'));
  const findingsOf = (level: Finding['severity']) =>
    verdict.findings
      .filter(({ severity }) => severity === level)
      .map(({ file, line, rule, message, evidence }) =>
        annotation(level, file, line, rule, [
          message,
          ...evidence.map((step) => `${step.file}:${step.line} ${step.note}`),
        ]),
      );
  const notices = verdict.staleExceptions.map((stale) =>
    annotation('notice', 'nx.json', 1, 'exception', [staleSentence(stale)]),
  );
  const differences = annotationsOf(review.verified).map(({ file, line, lines }) =>
    annotation('warning', file, line, 'differs', lines),
  );

  return [
    ...capped('error', findingsOf('error')),
    ...capped('warning', [...findingsOf('warning'), ...differences]),
    ...capped('notice', notices),
    terminalReport(review),
  ].join('\n');
}

/** The last annotation that fits counts those that do not. */
function capped(level: string, annotations: readonly string[]): readonly string[] {
  if (annotations.length <= MAX_ANNOTATIONS) return annotations;
  const shown = annotations.slice(0, MAX_ANNOTATIONS - 1);
  const rest = annotations.length - shown.length;
  return [
    ...shown,
    `::${level} title=nx-impact::${rest} more ${level}s do not fit here. This step's log lists them all.`,
  ];
}

function data(text: string): string {
  return text.replace(/[%\r\n]/g, encodeURIComponent);
}

function property(text: string): string {
  return data(inertLine(text)).replace(/[:,]/g, encodeURIComponent);
}

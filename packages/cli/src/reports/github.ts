import { inertLine } from './inert';
import { staleSentence, type Review } from './review';
import { terminalReport } from './terminal';

/** Workflow commands that annotate the lines concerned, followed by the terminal's report for the log. */
export function githubReport(review: Review): string {
  const { folder, verdict } = review;
  const annotation = (level: string, file: string, line: number, title: string, lines: readonly string[]) =>
    `::${level} file=${property(folder + file)},line=${line},title=nx-impact ${title}::` +
    data(lines.map(inertLine).join('\n'));

  return [
    ...verdict.findings.map(({ severity, file, line, rule, message, evidence }) =>
      annotation(severity, file, line, rule, [
        message,
        ...evidence.map((step) => `${step.file}:${step.line} ${step.note}`),
      ]),
    ),
    ...verdict.staleExceptions.map((stale) =>
      annotation('notice', 'nx.json', 1, 'exception', [staleSentence(stale)]),
    ),
    terminalReport(review),
  ].join('\n');
}

function data(text: string): string {
  return text.replace(/[%\r\n]/g, encodeURIComponent);
}

function property(text: string): string {
  return data(inertLine(text)).replace(/[:,]/g, encodeURIComponent);
}

import { inertJson, inertLine } from '../reports/inert';

export interface Printing {
  readonly json?: boolean;
}

/** Prints a query's answer as JSON, or as the lines that `describe` makes of it. */
export function printAnswer<Answer extends object>(
  printing: Printing,
  answer: Answer,
  describe: (answer: Answer) => readonly string[],
): void {
  console.log(formatAnswer(printing, answer, describe));
}

export function formatAnswer<Answer extends object>(
  { json }: Printing,
  answer: Answer,
  describe: (answer: Answer) => readonly string[],
): string {
  return json ? inertJson({ schemaVersion: 1, ...answer }) : describe(answer).map(inertLine).join('\n');
}

/** On standard error, to keep the answer fit for a pipe. */
export function printNote(note: string): void {
  console.error(`nx-impact: ${inertLine(note)}`);
}

export function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? ['', title, ...lines.map((line) => `  ${line}`)] : [];
}

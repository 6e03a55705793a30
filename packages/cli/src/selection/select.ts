import colours from 'picocolors';
import type { ChangeRange, Selection } from '@nx-impact/core/model';
import { analyse, publicSelection } from '@nx-impact/plugin/analysis';
import { counted } from '../reports/counted';
import { inertJson, inertLine } from '../reports/inert';
import { savingSentence, testsSentence } from '../reports/review';

export interface SelectFlags extends ChangeRange {
  readonly target?: string[];
  readonly json?: boolean;
  readonly records?: boolean;
}

export async function select({ target, json, records, ...range }: SelectFlags): Promise<void> {
  const analysis = await analyse({ cwd: process.cwd(), range, targets: target, records });
  if (json) return console.log(inertJson({ schemaVersion: 1, ...publicSelection(analysis) }));
  const { estimateSaving } = await import('@nx-impact/plugin/run');
  console.log(`${summaryOf(analysis.selection)} ${savingSentence(await estimateSaving(analysis))}`);
}

const bold = (text: string) => colours.bold(inertLine(text));
const dim = (text: string) => colours.dim(inertLine(text));

function summaryOf(selection: Selection): string {
  const { changedFiles, tests, targets, wholeTargets, warnings } = selection;
  const lines: string[] = [];
  for (const { project, target, selected, skipped } of targets.filter((each) => each.selected.length > 0)) {
    lines.push(bold(`${project}:${target}`) + `  ${selected.length} of ${selected.length + skipped.length}`);
    const own = tests.filter((test) => test.project === project && test.target === target);
    const [first] = own;
    if (
      skipped.length === 0 &&
      own.length > 3 &&
      own.every(({ reason }) => reason.message === first!.reason.message)
    ) {
      lines.push(`  every test  ${dim(first!.reason.message)}`);
    } else for (const { file, reason } of own) lines.push(`  ${inertLine(file)}  ${dim(reason.message)}`);
  }
  for (const { project, target, reason } of wholeTargets) {
    lines.push(`${bold(`${project}:${target}`)}  runs whole  ${dim(reason)}`);
  }
  for (const warning of warnings) lines.push(colours.yellow(`Warning: ${inertLine(warning)}`));
  const verdict = `${counted(changedFiles.length, 'changed file')}: ${testsSentence(selection)}.`;
  return [...lines, ...(lines.length > 0 ? [''] : []), verdict].join('\n');
}

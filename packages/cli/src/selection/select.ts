import colours from 'picocolors';
import type { Selection } from '@nx-impact/core/model/selection';
import { analyse } from '@nx-impact/plugin/analysis/analyse';
import type { SelectFlags } from '../commands/select';

export async function select({ target, json, ...range }: SelectFlags): Promise<void> {
  const { selection } = await analyse({ cwd: process.cwd(), range, targets: target });
  console.log(json ? JSON.stringify({ schemaVersion: 1, ...selection }, null, 2) : summaryOf(selection));
}

function summaryOf({ changedFiles, tests, targets, wholeTargets, warnings }: Selection): string {
  const lines: string[] = [];
  for (const { project, target, selected, skipped } of targets.filter((each) => each.selected.length > 0)) {
    lines.push(
      colours.bold(`${project}:${target}`) + `  ${selected.length} of ${selected.length + skipped.length}`,
    );
    const own = tests.filter((test) => test.project === project && test.target === target);
    const [first] = own;
    if (
      skipped.length === 0 &&
      own.length > 3 &&
      own.every(({ reason }) => reason.message === first!.reason.message)
    ) {
      lines.push(`  every test  ${colours.dim(first!.reason.message)}`);
    } else for (const { file, reason } of own) lines.push(`  ${file}  ${colours.dim(reason.message)}`);
  }
  for (const { project, target, reason } of wholeTargets) {
    lines.push(`${colours.bold(`${project}:${target}`)}  runs whole  ${colours.dim(reason)}`);
  }
  for (const warning of warnings) lines.push(colours.yellow(`Warning: ${warning}`));
  const total = targets.reduce((sum, { selected, skipped }) => sum + selected.length + skipped.length, 0);
  const whole = wholeTargets.length > 0 ? `, and ${counted(wholeTargets.length, 'whole target')}` : '';
  const verdict = `${counted(changedFiles.length, 'changed file')}: ${tests.length} of ${counted(total, 'test file')} selected${whole}.`;
  return [...lines, ...(lines.length > 0 ? [''] : []), verdict].join('\n');
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

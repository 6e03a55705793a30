import colours from 'picocolors';
import type { Cause, RecordHealth } from '@nx-impact/plugin/doctor';
import { counted } from '../reports/counted';
import { inertLine } from '../reports/inert';

const CAUSES_SHOWN = 5;

export function recordsSection({ testFiles, holding, lacking, incomplete }: RecordHealth): string {
  const standing = `${holding} of ${counted(testFiles, 'test file')} ${holding === 1 ? 'has' : 'have'} a record that holds.`;
  return [
    colours.bold('Records'),
    `  ${standing}`,
    ...listOf(
      '"nx-impact record" runs the others. Only a file that passes whole at the first attempt gets one.',
      lacking,
    ),
    ...listOf('These records are incomplete, so the static doubts about the same things stay.', incomplete),
  ].join('\n');
}

function listOf(heading: string, causes: readonly Cause[]): string[] {
  if (causes.length === 0) return [];
  const lines = causes.slice(0, CAUSES_SHOWN).map(({ why, files: [first = '', ...others] }) => {
    const more = others.length > 0 ? ` and ${others.length} more` : '';
    return `    - ${inertLine(`${first}${more}: ${why}.`)}`;
  });
  const rest = causes.length - CAUSES_SHOWN;
  return [
    `  ${heading}`,
    ...lines,
    ...(rest > 0 ? [`    - ${counted(rest, 'other cause')}, which --json lists.`] : []),
  ];
}

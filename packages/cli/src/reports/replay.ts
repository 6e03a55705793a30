import colours from 'picocolors';
import type { ReasonKind } from '@nx-impact/core/model';
import type { Cause, Replay, ReplayProgress } from '@nx-impact/plugin/replay';
import { counted } from './counted';
import { inertLine } from './inert';

const CAUSES_SHOWN = 10;
const TARGETS_SHOWN = 3;

const HEADINGS: Readonly<Record<ReasonKind, string>> = {
  'test-changed': 'The test changed',
  uses: 'It uses changed code',
  loads: 'Load-time code changed',
  reads: 'It reads a changed file',
  types: 'Types changed',
  package: 'A package changed',
  'runner-config': "The runner's settings changed",
  declared: "Nx's inputs or an option name the change",
  witness: 'It shows that a changed file loads',
  widened: 'In doubt',
  failed: 'It failed before',
  observed: 'Its record shows that it uses a changed file',
};

const percent = (share: number) => `${(100 * share).toFixed(1)}%`;
const figure = (command: string, files: number, share: number) =>
  `  ${command}  ${counted(files, 'test file')}, on average ${percent(share)} of all`;

export function progressLine({ done, total, latest }: ReplayProgress): string {
  if (!latest) return `Replaying ${counted(total, 'commit')} in a scratch copy. No test runs.`;
  const position = `[${String(done).padStart(String(total).length)}/${total}]`;
  const verdict =
    'error' in latest
      ? 'failed'
      : `${latest.counts.selected} selected, ${latest.counts.nx} by Nx, of ${latest.counts.all}`;
  return inertLine(`${position} ${latest.commit.slice(0, 9)}  ${verdict}  ${latest.subject}`);
}

export function replayText(replay: Replay): string {
  const { totals, shares, causes, commits } = replay;
  const figures =
    totals.all === 0
      ? ['No target with test files can be narrowed. "nx-impact doctor" says why.']
      : [
          figure('nx affected, alone   ', totals.nx, shares.nx),
          figure(
            'nx affected, narrowed',
            totals.selected - totals.beyondNx,
            shares.selected - shares.beyondNx,
          ),
          figure('nx-impact run        ', totals.selected, shares.selected),
        ];
  const width = String(causes[0]?.testFiles ?? 0).length;
  const reasons = causes.slice(0, CAUSES_SHOWN).flatMap((cause) => causeLines(cause, width));
  return [
    [colours.bold(`Over ${counted(commits.length, 'commit')}`), ...figures],
    reasons.length > 0 ? [colours.bold('Why test files were selected'), ...reasons] : [],
    remarksOn(replay).map(inertLine),
  ]
    .filter((block) => block.length > 0)
    .map((block) => block.join('\n'))
    .join('\n\n');
}

function causeLines({ kind, detail, example, commits, testFiles }: Cause, width: number): string[] {
  const heading = detail === null ? HEADINGS[kind] : `${HEADINGS[kind]}: ${detail}`;
  const line = inertLine(
    `  ${String(testFiles).padStart(width)}  ${heading}, in ${counted(commits, 'commit')}`,
  );
  return detail === null
    ? [line]
    : [line, colours.dim(inertLine(`${' '.repeat(width + 4)}A test ${example}`))];
}

function remarksOn({ totals, commits, failures, warnings }: Replay): string[] {
  const remarks = [...warnings];
  if (totals.beyondNx > 0)
    remarks.push(`Of the selected files, ${totals.beyondNx} are in tasks that Nx does not find affected.`);
  if (totals.selected > 0)
    remarks.push(
      'These figures come from the code alone. Once tests have records, most doubts go and fewer run.',
    );
  const whole = [...new Set(commits.flatMap(({ wholeTargets }) => wholeTargets))].sort();
  if (whole.length > 0) {
    const more = whole.length > TARGETS_SHOWN ? ` and ${whole.length - TARGETS_SHOWN} more` : '';
    const names = whole.slice(0, TARGETS_SHOWN).join(', ') + more;
    remarks.push(`Neither figure has the targets that run whole: ${names}. "nx-impact doctor" says why.`);
  }
  const [failure] = failures;
  if (failure) {
    const example = `${failure.commit.slice(0, 9)}: ${failure.error}`;
    remarks.push(`${counted(failures.length, 'commit')} could not be replayed, such as ${example}`);
  }
  return remarks;
}

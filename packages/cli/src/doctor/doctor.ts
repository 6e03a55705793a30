import colours from 'picocolors';
import { diagnose, type Diagnosis, type TargetHealth } from '@nx-impact/plugin/doctor';
import { hookNotes } from '../hook/health';
import { counted } from '../reports/counted';
import { inertJson, inertLine } from '../reports/inert';
import { recordsSection } from './records';

export interface DoctorFlags {
  readonly target?: string[];
  readonly json?: boolean;
}

const FAILED_CHECK = 1;
const HEADINGS: Record<TargetHealth['status'], string> = {
  active: colours.green('Narrowed'),
  whole: 'Always run whole',
  off: colours.red('Not narrowed until fixed'),
};

export async function doctor({ target, json }: DoctorFlags): Promise<void> {
  const ofTargets = await diagnose(process.cwd(), target);
  const diagnosis = { ...ofTargets, notes: [...ofTargets.notes, ...(await hookNotes(process.cwd()))] };
  console.log(json ? inertJson({ schemaVersion: 1, ...diagnosis }) : reportOf(diagnosis));
  if (diagnosis.targets.some(needsFixing)) process.exitCode = FAILED_CHECK;
}

/** The problem of a target that always runs whole is only the reason for that. */
function needsFixing({ status, problems }: TargetHealth): boolean {
  return status !== 'whole' && problems.length > 0;
}

function reportOf({ targets, notes, records, costs }: Diagnosis): string {
  const sections = Object.entries(HEADINGS).flatMap(([status, heading]) => {
    const members = targets.filter((target) => target.status === status);
    return members.length > 0 ? [[colours.bold(heading), ...groupsOf(members)].join('\n')] : [];
  });
  if (records) sections.push(recordsSection(records));
  const costly = costs.map(
    ({ file, line, message, tests }) =>
      `  ${inertLine(file)}:${line}  ${colours.dim(counted(tests, 'test file'))}\n    ${inertLine(message)}`,
  );
  if (costly.length > 0)
    sections.push(
      [colours.bold('What costs the most precision, where no complete record settles it'), ...costly].join(
        '\n',
      ),
    );
  const count = (status: TargetHealth['status']) =>
    targets.filter((target) => target.status === status).length;
  const summary = [
    ...notes,
    `${count('active')} of ${counted(targets.length, 'test target')} narrowed, ${targets.filter(needsFixing).length} to fix.`,
  ];
  return [...sections, summary.join('\n')].join('\n\n');
}

/** Targets with the same advice share it. */
function groupsOf(targets: readonly TargetHealth[]): string[] {
  const groups = new Map<string, string[]>();
  for (const { project, target, runner, testFiles, problems, notes } of targets) {
    const advice = [...problems, ...notes].map((line) => `\n    - ${line}`).join('');
    const detail = runner ? `  ${colours.dim(`${runner}, ${counted(testFiles ?? 0, 'test file')}`)}` : '';
    groups.set(advice, [...(groups.get(advice) ?? []), `  ${project}:${target}${detail}`]);
  }
  // Those without advice come last, or the next group's would seem to be theirs.
  return [...groups]
    .sort(([a], [b]) => Number(!a) - Number(!b))
    .map(([advice, lines]) => lines.join('\n') + advice);
}

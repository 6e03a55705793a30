import { type DecidedTest, type TargetId, UserError, type Workspace } from '@nx-impact/core/model';
import { argumentsThatMatter, countFiles, MODE_VARIABLE, say } from '@nx-impact/runners/narrowing';
import { RECORD_VARIABLE } from '@nx-impact/runners/record';
import type { Analysis } from '../analysis/analyse';
import { recordableTests, surveyWorkspace } from '../records/survey';
import { someOf } from '../tasks/advice';
import { parseNxArguments } from '../tasks/arguments';
import { doubtAbout } from '../tasks/real-run';
import type { RunTarget } from '../tasks/run-targets';
import { selectionForRun } from '../tasks/select-for-run';
import { excludedProjects } from '../tasks/started';
import { includes, taskName } from '../tasks/task-id';
import { commandsFor } from './commands';
import { graphOf } from './prerequisites';
import { startCommands } from './start-commands';
import { isRegistered } from './unregistered';

export interface RecordOptions {
  readonly targets?: readonly string[] | undefined;
  /** For `nx run-many`. */
  readonly nxArgs?: readonly string[] | undefined;
}

/** Runs the tests that have no record that holds, through Nx. Resolves to whether they all passed. */
export async function record(cwd: string, { targets: names, nxArgs = [] }: RecordOptions): Promise<boolean> {
  const args = parseNxArguments(['run-many', ...nxArgs]);
  if (args.targets.length > 0) throw new UserError('Give the targets with --target, before the "--".');
  const doubt = doubtAbout(args);
  if (doubt) throw new UserError(`Nothing would be recorded, as ${doubt}.`);
  const conditions = { configuration: args.configuration, args: argumentsThatMatter(args.forwarded) ?? [] };
  const before = await surveyWorkspace(cwd, names, conditions);
  const { workspace } = before;
  refuseIfOff(workspace);

  const excluded = excludedProjects(args.exclude, graphOf(workspace.projects).nodes, workspace.root);
  const wanted = before.targets.filter(({ project }) => !excluded.has(project));
  const recording = wanted.filter((target) => target.kind === 'narrowable' && target.records);
  const others = wanted.filter((target) => !includes(recording, target));
  if (others.length > 0)
    say(`passing over ${someOf(others.map(taskName))}, which cannot record: "nx-impact doctor" says why`);

  const tests = testsOf(before, recording);
  const lacking = tests.filter((test) => !holds(test));
  if (lacking.length === 0) return (say(standingOf(tests)), true);
  say(`recording ${lacking.length} of ${countFiles(tests.length)}`);
  const { selection, assumptions } = selectionForRun(before, args);
  const targets = selection.targets
    .map((target) => withOnly(lacking, target))
    .filter(({ selected }) => selected.length > 0);
  const handover = { targets, assumptions, causes: { contents: {}, tasks: [] }, isRecording: true };
  const commands = async () => commandsFor(targets, workspace);
  const { passed } = await startCommands(handover, [commands], workspace, nxArgs);

  const after = testsOf(await surveyWorkspace(cwd, names, conditions), recording);
  const withRecords = new Set(after.filter(({ record }) => record?.state !== 'none').map(taskName));
  const silent = targets.map(taskName).filter((name) => !withRecords.has(name));
  if (passed && silent.length > 0) say(`passing over ${someOf(silent)}, which left no record`);
  say(standingOf(after));
  return passed;
}

function refuseIfOff(workspace: Workspace): void {
  const variable = [MODE_VARIABLE, RECORD_VARIABLE].find((name) => process.env[name] === 'off');
  if (variable) throw new UserError(`Nothing is recorded while ${variable} is off: unset it.`);
  if (!workspace.options.record)
    throw new UserError('The option "record" is false: take it out of nx.json to record.');
  if (!isRegistered(workspace))
    throw new UserError('The plugin makes the records, and nx.json lacks it: run "nx g nx-impact:init".');
}

function testsOf(survey: Analysis, targets: readonly TargetId[]): DecidedTest[] {
  const names = new Set(targets.map(taskName));
  return recordableTests(survey).filter((test) => names.has(taskName(test)));
}

function holds({ record }: DecidedTest): boolean {
  return record?.state === 'holds';
}

/** The target with just its own among these tests selected. Each of the others is skipped by its record. */
function withOnly(tests: readonly DecidedTest[], target: RunTarget): RunTarget {
  const selected = new Set(
    tests.filter((test) => taskName(test) === taskName(target)).map(({ file }) => file),
  );
  const skipped = [...target.selected, ...target.skipped].filter((file) => !selected.has(file));
  const records = target.records && { ...target.records, skippedWithout: [] };
  return { ...target, selected: [...selected], skipped, records, byRecord: skipped };
}

function standingOf(tests: readonly DecidedTest[]): string {
  const held = tests.filter(holds).length;
  const hint = held < tests.length ? '. "nx-impact doctor" says why the others have none' : '';
  return `${held} of ${countFiles(tests.length)} ${held === 1 ? 'has' : 'have'} a record that holds${hint}`;
}

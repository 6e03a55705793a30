import type { Selection, TargetSelection, Workspace } from '@nx-impact/core/model';
import { countFiles, MODE_VARIABLE, planVariables, say } from '@nx-impact/runners/narrowing';
import { someOf } from '../tasks/advice';
import { parseNxArguments } from '../tasks/arguments';
import type { Causes } from '../tasks/causes';
import { withHandover } from '../tasks/handover';
import { doubtAbout } from '../tasks/real-run';
import type { Assumption } from '../tasks/select-for-run';
import { includes, taskName } from '../tasks/task-id';
import { atomsOf, commandsFor, isDivisible, narrowedCommands, type NxCommand } from './commands';
import { standInsFor, type AffectedTests } from './idle';
import { fingerprintOf, shardOf, type Shard } from './shard';
import { startNx } from './start-nx';

export interface RunOptions {
  /** For `nx run-many`. The selection must have been made for the configuration that they name. */
  readonly nxArgs?: readonly string[] | undefined;
  /** The names that the selection was asked about. By default, those that it mentions. */
  readonly targets?: readonly string[] | undefined;
  readonly shard?: Shard | undefined;
  readonly atomized?: boolean | undefined;
  readonly dryRun?: boolean | undefined;
}

/** A selection, with what it takes to run it. */
export interface Work {
  readonly selection: Selection;
  /** What the runners check before they skip. */
  readonly assumptions: readonly Assumption[];
  readonly causes: Causes;
  readonly affected: AffectedTests;
}

interface Schedule {
  readonly commands: readonly NxCommand[];
  /** The commands for the tests that are on the disk once the first ones have ended. */
  readonly later: () => Promise<readonly NxCommand[]>;
  /** The targets that the hook narrows. */
  readonly targets: Selection['targets'];
}

const ONE_SHARD: Shard = { index: 1, count: 1 };

/** Runs the selected tests of the working tree through Nx. Resolves to whether they all passed. */
export async function runSelection(work: Work, workspace: Workspace, options: RunOptions): Promise<boolean> {
  const { nxArgs = [], dryRun, atomized } = options;
  for (const warning of work.selection.warnings) say(`warning: ${warning}`);
  const reason = reasonToRunAll(workspace, nxArgs);
  if (reason) say(`running every test: ${reason}`);
  const { commands, later, targets } = (reason ? fullSchedule : narrowedSchedule)(work, workspace, options);
  if (dryRun) {
    for (const command of [...commands, ...(await later())])
      console.log(['nx', ...argumentsOf(command, nxArgs)].join(' '));
    return true;
  }
  // Nx splits a list at its commas only if the flag is given once, and the handover gives it again.
  const excluded = parseNxArguments(['run-many', ...nxArgs]).exclude.map((name) => `--exclude=${name}`);
  const causes = atomized ? withAtoms(work.causes, targets, workspace) : work.causes;
  const env = { ...process.env, ...planVariables(targets, process.env, workspace) };
  return withHandover({ targets, assumptions: work.assumptions, causes }, async (flag) => {
    const runAll = async (list: readonly NxCommand[]) => {
      let passed = true;
      for (const command of list) {
        const args = argumentsOf(command, [flag, ...excluded, ...nxArgs]);
        if (!(await startNx(workspace.root, args, { ...env, ...command.env }))) passed = false;
      }
      return passed;
    };
    const verdicts = [await runAll(commands), await runAll(await later())];
    return verdicts.every(Boolean);
  });
}

function fullSchedule({ selection }: Work, workspace: Workspace, options: RunOptions): Schedule {
  const mentioned = [...selection.targets, ...selection.wholeTargets].map(({ target }) => target);
  const names = [...new Set(options.targets ?? mentioned)];
  const tasks = workspace.projects.flatMap(({ name, targets }) =>
    names.filter((target) => targets[target]).map((target) => ({ project: name, target })),
  );
  const commands = commandsFor(dealt(tasks, options.shard ?? ONE_SHARD), workspace);
  return { commands, later: async () => [], targets: selection.targets };
}

function narrowedSchedule(
  { selection: whole, affected }: Work,
  workspace: Workspace,
  options: RunOptions,
): Schedule {
  const { shard = ONE_SHARD, atomized = false } = options;
  const selection = shardOf(whole, shard, (target) => isDivisible(target, workspace));
  if (shard.count > 1) say(`shard ${shard.index}/${shard.count} of selection ${fingerprintOf(whole)}`);
  say(summaryOf(selection));

  const isStarted = (target: TargetSelection) =>
    target.selected.length > 0 && !(atomized && atomsOf(target, workspace));
  const startedAnywhere = whole.targets.filter(isStarted);
  const idle = dealt(
    affected.tasks.filter((task) => !includes(startedAnywhere, task)),
    shard,
  );
  const started = [...selection.wholeTargets, ...selection.targets.filter(isStarted)];
  const standIns = standInsFor(idle, { started, narrowable: whole.targets }, affected);
  if (standIns.length > 0)
    say(`also running what affected test targets depend on: ${someOf(standIns.map(taskName))}`);

  const later = async () => {
    const found = await affected.withUnlistedTests(idle.filter((task) => !includes(standIns, task)));
    if (found.length > 0)
      say(`also running the tests that are generated or ignored in ${someOf(found.map(taskName))}`);
    const targets = selection.targets.filter((target) => includes(found, target));
    return narrowedCommands({ targets, wholeTargets: [] }, workspace, false, found);
  };
  return {
    commands: narrowedCommands(selection, workspace, atomized, standIns),
    later,
    // Any other task that Nx starts, because another depends on it, runs whole.
    targets: selection.targets.filter((target) => target.selected.length > 0 || includes(idle, target)),
  };
}

function dealt<Item>(items: readonly Item[], { index, count }: Shard): Item[] {
  return items.filter((_, position) => position % count === index - 1);
}

/** An atomized task runs for the same reasons as the target that it stands in for. */
function withAtoms(causes: Causes, targets: Selection['targets'], workspace: Workspace): Causes {
  const tasks = causes.tasks.flatMap((task) => {
    const target = targets.find((each) => taskName(each) === taskName(task));
    const atoms = (target && atomsOf(target, workspace)) ?? [];
    return [task, ...atoms.map((atom) => ({ ...task, ...atom }))];
  });
  return { ...causes, tasks };
}

function reasonToRunAll({ options }: Workspace, nxArgs: readonly string[]): string | undefined {
  const mode = process.env[MODE_VARIABLE];
  if (mode) return `${MODE_VARIABLE} is ${mode}`;
  return options.shadow ? 'the option shadow is set' : doubtAbout(parseNxArguments(['run-many', ...nxArgs]));
}

function summaryOf({ targets, wholeTargets }: Selection): string {
  const selected = targets.reduce((sum, target) => sum + target.selected.length, 0);
  const total = targets.reduce((sum, target) => sum + target.skipped.length, selected);
  const wholes = wholeTargets.map(({ project, target }) => `${project}:${target}`).join(', ');
  return `selected ${selected} of ${countFiles(total)}${wholes && `, and all of ${wholes}`}`;
}

function argumentsOf({ projects, targets, args = [], env }: NxCommand, nxArgs: readonly string[]): string[] {
  return [
    'run-many',
    `--targets=${targets.join(',')}`,
    `--projects=${projects.join(',')}`,
    ...(env ? ['--skip-nx-cache'] : []),
    ...nxArgs,
    ...(args.length > 0 && !nxArgs.includes('--') ? ['--'] : []),
    ...args,
  ];
}

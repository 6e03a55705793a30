import type { Selection, TargetId, TargetSelection, Workspace } from '@nx-impact/core/model';
import { countFiles, MODE_VARIABLE, say } from '@nx-impact/runners/narrowing';
import { someOf } from '../tasks/advice';
import { parseNxArguments } from '../tasks/arguments';
import type { Causes } from '../tasks/causes';
import { doubtAbout } from '../tasks/real-run';
import type { RunTarget } from '../tasks/run-targets';
import { closingLine, filesOf, savingOf } from '../tasks/saving';
import type { Assumption, SelectionToRun } from '../tasks/select-for-run';
import { includes, taskName } from '../tasks/task-id';
import { atomsOf, commandsFor, narrowedCommands, type NxCommand } from './commands';
import { standInsFor, type AffectedTests } from './idle';
import type { Shard } from './shard';
import { argumentsOf, startCommands } from './start-commands';
import type { Timings } from './timings';

export interface RunOptions {
  /** For `nx run-many`. The selection must have been made for the configuration that they name. */
  readonly nxArgs?: readonly string[] | undefined;
  /** The names that the selection was asked about. By default, those that it mentions. */
  readonly targets?: readonly string[] | undefined;
  readonly shard?: Shard | undefined;
  /** What balances the shards. Every shard must be given the same. */
  readonly timings?: Timings | undefined;
  readonly atomized?: boolean | undefined;
  readonly dryRun?: boolean | undefined;
}

/** A shard's part of a selection, with what it takes to run it. */
export interface Work {
  readonly selection: SelectionToRun;
  /** What the runners check before they skip. */
  readonly assumptions: readonly Assumption[];
  readonly causes: Causes;
  readonly isHome: (task: TargetId) => boolean;
  readonly affected: AffectedTests;
}

interface Schedule {
  readonly commands: readonly NxCommand[];
  /** The commands for the tests that are on the disk once the first ones have ended. */
  readonly later: () => Promise<readonly NxCommand[]>;
  /** The targets that the hook narrows. */
  readonly targets: readonly RunTarget[];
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
  const causes = atomized ? withAtoms(work.causes, targets, workspace) : work.causes;
  const handover = { targets, assumptions: work.assumptions, causes };
  const { passed, savings } = await startCommands(handover, [async () => commands, later], workspace, nxArgs);
  if (reason) return passed;

  // A target that no hook has reported on was not started, or was narrowed without one.
  const isWork = (target: RunTarget) => target.selected.length > 0 || includes(work.affected.tasks, target);
  const unreported = work.selection.targets.filter((target) => isWork(target) && !includes(savings, target));
  say(closingLine([...savings, ...unreported.map(savingOf)], filesOf(work.selection.targets)));
  return passed;
}

function fullSchedule({ selection }: Work, workspace: Workspace, options: RunOptions): Schedule {
  const mentioned = [...selection.targets, ...selection.wholeTargets].map(({ target }) => target);
  const names = [...new Set(options.targets ?? mentioned)];
  const tasks = workspace.projects.flatMap(({ name, targets }) =>
    names.filter((target) => targets[target]).map((target) => ({ project: name, target })),
  );
  const commands = commandsFor(dealt(tasks, options.shard ?? ONE_SHARD), workspace);
  // Tasks are dealt out whole here, so no file may be left to another shard.
  const targets = options.shard ? [] : selection.targets;
  return { commands, later: async () => [], targets };
}

function narrowedSchedule(
  { selection, affected, isHome }: Work,
  workspace: Workspace,
  { atomized = false }: RunOptions,
): Schedule {
  say(summaryOf(selection));

  const isAtomized = (target: TargetSelection) => atomized && atomsOf(target, workspace) !== undefined;
  const isStarted = (target: TargetSelection) =>
    includes(affected.mustStart, target) || (target.selected.length > 0 && !isAtomized(target));
  const started = [...selection.wholeTargets, ...selection.targets.filter(isStarted)];
  const idle = affected.tasks.filter((task) => isHome(task) && !includes(started, task));
  const standIns = standInsFor(idle, { started, narrowable: selection.targets }, affected);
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
    commands: narrowedCommands(selection, workspace, atomized, [...affected.mustStart, ...standIns]),
    later,
    // Any other task that Nx starts, because another depends on it, runs whole.
    targets: selection.targets.filter(
      (target) => target.selected.length > 0 || includes([...started, ...idle], target),
    ),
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

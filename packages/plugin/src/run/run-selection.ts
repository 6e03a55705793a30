import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { UserError } from '@nx-impact/core/model/error';
import type { Selection } from '@nx-impact/core/model/selection';
import type { Workspace } from '@nx-impact/core/model/workspace';
import { countFiles, say } from '@nx-impact/runners/narrowing/announce';
import { MODE_VARIABLE } from '@nx-impact/runners/narrowing/plan';
import { planVariables } from '@nx-impact/runners/narrowing/variables';
import { parseNxArguments } from '../tasks/arguments';
import { withHandover } from '../tasks/handover';
import { nxScript } from '../tasks/installed-nx';
import { doubtAbout } from '../tasks/real-run';
import type { Assumption } from '../tasks/select-for-run';
import { commandsFor, isDivisible, narrowedCommands, type NxCommand } from './commands';
import { fingerprintOf, shardOf, type Shard } from './shard';

export interface RunOptions {
  /** For `nx run-many`. The selection must have been made for the configuration that they name. */
  readonly nxArgs?: readonly string[] | undefined;
  /** The names that the selection was asked about. By default, those that it mentions. */
  readonly targets?: readonly string[] | undefined;
  /** What the runners check before they skip. */
  readonly assumptions?: readonly Assumption[] | undefined;
  readonly shard?: Shard | undefined;
  readonly atomized?: boolean | undefined;
  readonly dryRun?: boolean | undefined;
}

/** Runs the selected tests of the working tree through Nx. Resolves to whether they all passed. */
export async function runSelection(
  selection: Selection,
  workspace: Workspace,
  options: RunOptions = {},
): Promise<boolean> {
  const { nxArgs = [], assumptions = [], dryRun } = options;
  for (const warning of selection.warnings) say(`warning: ${warning}`);
  const { commands, targets } = prepare(selection, workspace, options);
  if (dryRun) {
    for (const command of commands) console.log(['nx', ...argumentsOf(command, nxArgs)].join(' '));
    return true;
  }
  // Nx splits a list at its commas only if the flag is given once, and the handover gives it again.
  const excluded = parseNxArguments(['run-many', ...nxArgs]).exclude.map((name) => `--exclude=${name}`);
  return withHandover({ targets, assumptions }, async (flag) => {
    let passed = true;
    for (const command of commands) {
      const args = argumentsOf(command, [flag, ...excluded, ...nxArgs]);
      const child = spawn(process.execPath, [nxScript(workspace.root), ...args], {
        cwd: workspace.root,
        env: { ...process.env, ...planVariables(targets, process.env, workspace), ...command.env },
        stdio: 'inherit',
      });
      const [code, signal] = await once(child, 'close');
      if (signal || code >= 128) throw new UserError('Nx was interrupted: run the command again.');
      passed &&= code === 0;
    }
    return passed;
  });
}

function prepare(whole: Selection, workspace: Workspace, options: RunOptions) {
  const { shard = { index: 1, count: 1 }, nxArgs = [], atomized = false } = options;
  const reason = reasonToRunAll(workspace, nxArgs);
  if (reason) {
    const names = new Set(
      options.targets ?? [...whole.targets, ...whole.wholeTargets].map(({ target }) => target),
    );
    const tasks = workspace.projects
      .flatMap(({ name, targets }) =>
        [...names].filter((t) => targets[t]).map((target) => ({ project: name, target })),
      )
      .filter((_, position) => position % shard.count === shard.index - 1);
    say(`running every test: ${reason}`);
    return { commands: commandsFor(tasks, workspace), targets: whole.targets };
  }

  const selection = shardOf(whole, shard, (target) => isDivisible(target, workspace));
  if (shard.count > 1) say(`shard ${shard.index}/${shard.count} of selection ${fingerprintOf(whole)}`);
  say(summaryOf(selection));
  const commands = narrowedCommands(selection, workspace, atomized);
  // A task that Nx starts only because another depends on it runs whole.
  return { commands, targets: selection.targets.filter(({ selected }) => selected.length > 0) };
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

import type { Workspace } from '@nx-impact/core/model';
import { planVariables } from '@nx-impact/runners/narrowing';
import { parseNxArguments } from '../tasks/arguments';
import { readSavings } from '../tasks/closing-line';
import { type Handover, withHandover } from '../tasks/handover';
import type { TaskSaving } from '../tasks/saving';
import type { NxCommand } from './commands';
import { startNx } from './start-nx';

/** Starts the commands of each round in turn, and hands the selection to their hooks. A failure stops none of them. */
export function startCommands(
  handover: Handover,
  rounds: readonly (() => Promise<readonly NxCommand[]>)[],
  workspace: Workspace,
  nxArgs: readonly string[],
): Promise<{ passed: boolean; savings: TaskSaving[] }> {
  // Nx splits a list at its commas only if the flag is given once, and the handover gives it again.
  const excluded = parseNxArguments(['run-many', ...nxArgs]).exclude.map((name) => `--exclude=${name}`);
  const env = { ...process.env, ...planVariables(handover.targets, process.env, workspace) };
  return withHandover(handover, async (flag, folder) => {
    let passed = true;
    for (const round of rounds) {
      for (const command of await round()) {
        const args = argumentsOf(command, [flag, ...excluded, ...nxArgs]);
        if (!(await startNx(workspace.root, args, { ...env, ...command.env }))) passed = false;
      }
    }
    return { passed, savings: readSavings(folder) };
  });
}

export function argumentsOf(
  { projects, targets, args = [], env }: NxCommand,
  nxArgs: readonly string[],
): string[] {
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

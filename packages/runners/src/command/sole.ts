import { envFilesOf } from '../probe/task-env';
import type { RunnerTarget } from '../runner';
import type { Command } from './commands';
import { effectiveOptions } from './options';

/** The command of a target that does nothing but start its runner. Otherwise, why the target runs whole. */
export function soleCommand(commands: readonly Command[], runner: string): Command | string {
  const [command, other] = commands;
  if (!command || other)
    return `It starts other programs besides ${runner}. Give those a target of their own.`;
  if (!command.plain)
    return `The shell fills in a part of its ${runner} command. Write the command out to narrow it.`;
  if (/^(\.\.(\/|$)|\/|\w:)/.test(command.cwd)) return `It starts ${runner} outside the workspace.`;
  return command;
}

export function envFilesFor(
  { id, project, target }: RunnerTarget,
  { envLoads }: Pick<Command, 'envLoads'>,
): string[] {
  const envFile = effectiveOptions(target)['envFile'] as string | undefined;
  const request = {
    projectRoot: project.root,
    target: id.target,
    configuration: target.defaultConfiguration,
    envFile,
    envLoads,
  };
  return envFilesOf(request);
}

import type { Project, Snapshot, TargetId } from '@nx-impact/core/model';
import { commandsOf } from '../command/commands';
import { runners } from '../registry';
import type { RunnerTarget } from '../runner';
import { forwardingOf } from '../targets/forwarding';
import { endToEndSign } from '../targets/other-tests';

/**
 * The targets that are narrowed with no config to edit: those whose runner finds the plan through a variable, and
 * those that only start one of these or of the `wired` ones. They too need the selection among their inputs.
 */
export function withoutConfig(
  projects: readonly Project[],
  wired: readonly TargetId[],
  files: Snapshot,
): TargetId[] {
  const isWired = ({ id }: RunnerTarget) =>
    wired.some(({ project, target }) => project === id.project && target === id.target);
  const findsPlan = ({ project, target }: RunnerTarget) => {
    const commands = commandsOf(project, target, files);
    const runner = runners.find((each) => each.recognises(target, commands));
    return runner?.planVariables !== undefined && !runner.watches?.(target, commands);
  };
  const isNarrowed = (first: RunnerTarget) => {
    const last = forwardingOf(first, { projects }, files)?.last;
    return last ? isWired(last) || findsPlan(last) : findsPlan(first);
  };
  return projects
    .flatMap((project) =>
      Object.entries(project.targets).map(([name, target]) => ({
        id: { project: project.name, target: name },
        project,
        target,
      })),
    )
    .filter(
      (each) => isNarrowed(each) && !isWired(each) && !endToEndSign(each.id.target, each.project, projects),
    )
    .map(({ id }) => id);
}

import type { Project, Selection, TargetId, TargetSelection, Workspace } from '@nx-impact/core/model';
import { runners } from '@nx-impact/runners/targets';
import { includes } from '../tasks/task-id';
import { atomizedTargets } from './atomized';
import { packBatches } from './batches';

/** One start of Nx. */
export interface NxCommand {
  readonly projects: readonly string[];
  readonly targets: readonly string[];
  /** What narrows a runner that cannot read the plan. */
  readonly args?: readonly string[] | undefined;
  readonly env?: Readonly<Record<string, string>> | undefined;
}

/** Starts each of the tasks as it is. */
export function commandsFor(tasks: readonly TargetId[], workspace: Workspace): NxCommand[] {
  return packBatches(tasks, workspace).map(({ projects, targets }) => ({
    projects: [...projects],
    targets: [...targets],
  }));
}

/** Starts the targets that have something to run, and the `others`, of which those in the selection are narrowed too. */
export function narrowedCommands(
  selection: Pick<Selection, 'targets' | 'wholeTargets'>,
  workspace: Workspace,
  atomized: boolean,
  others: readonly TargetId[] = [],
): NxCommand[] {
  const projects = new Map(workspace.projects.map((project) => [project.name, project]));
  const tasks: TargetId[] = [...selection.wholeTargets];
  const apart: NxCommand[] = [];
  for (const target of selection.targets) {
    const project = projects.get(target.project);
    const isAsked = includes(others, target);
    if (!project || (target.selected.length === 0 && !isAsked)) continue;
    const atoms = atomized && !isAsked ? atomsOf(target, workspace) : undefined;
    const narrowing = !atoms && isDivisible(target) && narrowingOf(target, project, workspace);
    if (narrowing) apart.push({ projects: [project.name], targets: [target.target], ...narrowing });
    else tasks.push(...(atoms ?? [target]));
  }
  tasks.push(...others.filter((task) => !includes(selection.targets, task)));
  return [...commandsFor(tasks, workspace), ...apart];
}

/** The atomized tasks that can stand in for a target. */
export function atomsOf(target: TargetSelection, { projects }: Workspace): TargetId[] | undefined {
  const project = projects.find(({ name }) => name === target.project);
  // An atomized task has no plan, from which to take the coverage of the other files.
  if (!project || target.enforcesCoverage) return undefined;
  return atomizedTargets(target, project)?.map((name) => ({ project: project.name, target: name }));
}

/** A threshold judges the coverage of all of a target's files together. */
export function isDivisible(target: TargetSelection): boolean {
  return !target.enforcesCoverage;
}

function narrowingOf(selection: TargetSelection, project: Project, workspace: Workspace) {
  if (selection.skipped.length === 0) return undefined;
  const runner = runners.find(({ name }) => name === selection.runner);
  const id = { project: project.name, target: selection.target };
  return runner?.narrowWith?.(selection, { id, project, target: project.targets[id.target]! }, workspace);
}

import type { Selection, TargetSelection } from '@nx-impact/core/model/selection';
import type { TargetId } from '@nx-impact/core/model/test-target';
import type { Project, Workspace } from '@nx-impact/core/model/workspace';
import { runners } from '@nx-impact/runners/registry';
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

/** Starts the targets that have something to run. */
export function narrowedCommands(selection: Selection, workspace: Workspace, atomized: boolean): NxCommand[] {
  const projects = new Map(workspace.projects.map((project) => [project.name, project]));
  const tasks: TargetId[] = [...selection.wholeTargets];
  const apart: NxCommand[] = [];
  for (const target of selection.targets.filter(({ selected }) => selected.length > 0)) {
    const project = projects.get(target.project)!;
    const isWhole = !isDivisible(target, workspace);
    // An atomized task has no plan to turn its thresholds off.
    const atoms = atomized && !target.enforcesCoverage ? atomizedTargets(target, project) : undefined;
    const narrowing = !atoms && !isWhole && narrowingOf(target, project, workspace);
    if (narrowing) apart.push({ projects: [project.name], targets: [target.target], ...narrowing });
    else tasks.push(...(atoms ?? [target.target]).map((name) => ({ project: project.name, target: name })));
  }
  return [...commandsFor(tasks, workspace), ...apart];
}

/** A threshold judges the coverage of all of a target's files together. */
export function isDivisible(target: TargetSelection, { options }: Workspace): boolean {
  return !target.enforcesCoverage || options.allowPartialCoverage;
}

function narrowingOf(selection: TargetSelection, project: Project, workspace: Workspace) {
  if (selection.skipped.length === 0) return undefined;
  const runner = runners.find(({ name }) => name === selection.runner);
  const id = { project: project.name, target: selection.target };
  return runner?.narrowWith?.(selection, { id, project, target: project.targets[id.target]! }, workspace);
}

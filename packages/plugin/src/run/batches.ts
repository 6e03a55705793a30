import type { TargetId, Workspace } from '@nx-impact/core/model';

/** One `nx run-many`, which runs each of the targets in each of the projects that has it. */
export interface Batch {
  readonly projects: Set<string>;
  readonly targets: Set<string>;
}

// Windows allows 32,767 characters in a command line.
const MAX_LENGTH = 24_000;

/** Packs tasks into few commands, none of which starts a task that was not asked for, or one twice. */
export function packBatches(tasks: readonly TargetId[], workspace: Workspace): Batch[] {
  const targetsOf = new Map(workspace.projects.map(({ name, targets }) => [name, targets]));
  const keyOf = (project: string, target: string) => `${project}\0${target}`;
  const pending = new Map(tasks.map((task) => [keyOf(task.project, task.target), task]));
  const batches: Batch[] = [];

  while (pending.size > 0) {
    const batch: Batch = { projects: new Set(), targets: new Set() };
    let length = 0;
    for (const { project, target } of pending.values()) {
      const isNewProject = !batch.projects.has(project);
      const isNewTarget = !batch.targets.has(target);
      const started = [
        keyOf(project, target),
        ...(isNewProject
          ? [...batch.targets].filter((t) => targetsOf.get(project)?.[t]).map((t) => keyOf(project, t))
          : []),
        ...(isNewTarget
          ? [...batch.projects].filter((p) => targetsOf.get(p)?.[target]).map((p) => keyOf(p, target))
          : []),
      ];
      if (length > MAX_LENGTH || !started.every((key) => pending.has(key))) continue;
      for (const key of started) pending.delete(key);
      batch.projects.add(project);
      batch.targets.add(target);
      length += (isNewProject ? project.length + 1 : 0) + (isNewTarget ? target.length + 1 : 0);
    }
    batches.push(batch);
  }
  return batches;
}

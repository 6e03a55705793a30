import type { TargetId } from '@nx-impact/core/model';

/** As Nx prints a task. */
export function taskName({ project, target }: TargetId): string {
  return `${project}:${target}`;
}

export function includes(list: readonly TargetId[], { project, target }: TargetId): boolean {
  return list.some((other) => other.project === project && other.target === target);
}

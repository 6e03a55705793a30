import type { NarrowableTarget, TestTarget } from '@nx-impact/core/model/test-target';
import { openSnapshot } from '@nx-impact/core/snapshot/open';
import { loadTestTargets } from '@nx-impact/runners/targets/targets';
import { sketchProject, sketchWorkspace, type TargetSketch } from './sketch';

/** Asks the real runners about sketched projects. The result is keyed by `project:target`. */
export async function describeTargets(
  root: string,
  sketches: Record<string, Record<string, TargetSketch>>,
  names?: string[],
): Promise<Record<string, TestTarget>> {
  const projects = Object.entries(sketches).map(([name, targets]) => sketchProject(name, targets));
  const workspace = sketchWorkspace(root, projects);
  const targets = await loadTestTargets(workspace, await openSnapshot(root), names);
  return Object.fromEntries(targets.map((target) => [`${target.project}:${target.target}`, target]));
}

export function narrowable(target: TestTarget | undefined): NarrowableTarget {
  if (target?.kind !== 'narrowable') throw new Error(target?.reason ?? 'There is no such target.');
  return target;
}

export const suiteOf = (target: TestTarget | undefined) => narrowable(target).suites[0];

export const reasonOf = (target: TestTarget | undefined) =>
  target?.kind === 'opaque' ? target.reason : undefined;

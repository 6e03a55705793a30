import type { NarrowableTarget, TestTarget } from '@nx-impact/core/model/test-target';
import type { Project, Target } from '@nx-impact/core/model/workspace';
import { openSnapshot } from '@nx-impact/core/snapshot/open';
import { parseOptions } from '@nx-impact/plugin/workspace/options';
import { loadTestTargets } from '@nx-impact/runners/targets';

/** A command that starts in the project's folder, or the fields of a target. */
export type TargetSketch = string | Partial<Target>;

/** A project whose name is also its folder. */
export function sketchProject(name: string, targets: Record<string, TargetSketch>): Project {
  const complete = (sketch: TargetSketch): Target => ({
    executor: 'nx:run-commands',
    options: typeof sketch === 'string' ? { command: sketch, cwd: name } : {},
    configurations: {},
    defaultConfiguration: undefined,
    script: undefined,
    workspaceInputs: [],
    nonAtomizedTarget: undefined,
    ...(typeof sketch === 'object' && sketch),
  });
  const entries = Object.entries(targets).map(([key, sketch]) => [key, complete(sketch)]);
  return {
    name,
    root: name,
    tags: [],
    dependencies: [],
    implicitDependencies: [],
    targets: Object.fromEntries(entries),
  };
}

/** Asks the real runners about sketched projects. The result is keyed by `project:target`. */
export async function describeTargets(
  root: string,
  sketches: Record<string, Record<string, TargetSketch>>,
  names?: string[],
): Promise<Record<string, TestTarget>> {
  const projects = Object.entries(sketches).map(([name, targets]) => sketchProject(name, targets));
  const workspace = {
    root,
    defaultBase: 'main',
    options: parseOptions({}),
    projects,
    editedSinceComputed: [],
  };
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

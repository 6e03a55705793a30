import type { Project, Target, Workspace } from '@nx-impact/core/model/workspace';
import { parseOptions } from '@nx-impact/plugin/workspace/options';

/** A command that starts in the project's folder, or the fields of a target. */
export type TargetSketch = string | Partial<Target>;

/** A project whose name is also its folder. */
export function sketchProject(name: string, targets: Record<string, TargetSketch> = {}): Project {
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

/** What Nx would say of these projects. `options` are the plugin's. */
export function sketchWorkspace(root: string, projects: readonly Project[], options: object = {}): Workspace {
  return { root, defaultBase: 'main', options: parseOptions(options), projects, editedSinceComputed: [] };
}

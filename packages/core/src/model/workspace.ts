import type { Options } from './options';
import type { NxPlugin, TaskDependency, TaskInputs } from './task-inputs';

/** Nx's view of the working tree, as plain data. */
export interface Workspace {
  readonly root: string;
  readonly defaultBase: string;
  readonly options: Options;
  /** The file of the workspace that `nx.json` extends. */
  readonly extendedConfig?: string | undefined;
  /** The plugins in `nx.json`, bar this one. */
  readonly plugins?: readonly NxPlugin[];
  /** Sorted by name. */
  readonly projects: readonly Project[];
  /** Set where `projects` have the configuration of one command as their default: the same without it. */
  readonly unconfiguredProjects?: readonly Project[];
  /** Files that differ from when Nx was asked. Their imports may be missing from `dependencies`. */
  readonly editedSinceComputed: readonly string[];
}

export interface Project {
  readonly name: string;
  /** `.` for a project at the workspace root. */
  readonly root: string;
  readonly sourceRoot?: string | undefined;
  readonly tags: readonly string[];
  /** The workspace projects that Nx says this one depends on directly, implicit ones included. */
  readonly dependencies: readonly string[];
  /** The projects that `implicitDependencies` names, with patterns expanded. */
  readonly implicitDependencies: readonly string[];
  /** By what follows the `^` in other projects' inputs: the globs, from its root, that they take of it. */
  readonly filesets?: Readonly<Record<string, readonly string[]>>;
  readonly targets: Readonly<Record<string, Target>>;
}

/** A target after `targetDefaults` and every plugin have been applied. */
export interface Target {
  readonly executor: string | undefined;
  readonly options: Readonly<Record<string, unknown>>;
  readonly configurations: Readonly<Record<string, Readonly<Record<string, unknown>>>>;
  readonly defaultConfiguration: string | undefined;
  /** The body of the `package.json` script that the target runs. */
  readonly script: string | undefined;
  /** The globs of the `{workspaceRoot}/...` inputs, without that prefix and with named inputs expanded. */
  readonly workspaceInputs: readonly string[];
  readonly inputs?: TaskInputs;
  /** Paths and globs from the workspace root. */
  readonly outputs?: readonly string[];
  readonly waitsFor?: readonly TaskDependency[];
  /** For an atomized task such as `test-ci--a.spec.ts` and for its parent, the target that was split. */
  readonly nonAtomizedTarget: string | undefined;
  /** The names of the targets in `dependsOn`, in this project or another. */
  readonly dependsOn?: readonly string[];
  /** `dependsOn` as Nx has it, for Nx to work out the tasks that it stands for. */
  readonly prerequisites?: readonly unknown[] | undefined;
  /** Whether it keeps running, as a server does. */
  readonly continuous?: boolean;
}

/** Finds the innermost project that holds a path. */
export function projectFinder(projects: readonly Project[]): (path: string) => Project | undefined {
  const byRoot = new Map(projects.map((project) => [project.root, project]));
  return (path) => {
    for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1)) {
      const project = byRoot.get(path.slice(0, end));
      if (project) return project;
    }
    return path.startsWith('../') ? undefined : byRoot.get('.');
  };
}

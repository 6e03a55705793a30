import type { ProjectGraph, Task } from '@nx/devkit';
import { isInEnvFiles, isInFiles } from '@nx-impact/runners/idle';
import { envFilesOf } from '@nx-impact/runners/probe';

/** Whether a task's `.env` files may set NODE_OPTIONS. Nx takes a variable from them only if it is not set. */
export function setsNodeOptions(root: string, { nodes }: ProjectGraph): boolean {
  const projects = Object.values(nodes).map(({ data }) => data);
  const named = projects
    .flatMap(({ targets = {} }) => Object.values(targets))
    .flatMap(({ options, configurations = {} }) => [options, ...Object.values(configurations)])
    .flatMap((options) => options?.envFile ?? []);
  return isInEnvFiles('NODE_OPTIONS', { root, projectRoots: projects.map((project) => project.root), named });
}

/** The same for known tasks, which the files of other targets do not reach. */
export function setsNodeOptionsFor(tasks: readonly Task[], root: string, graph: ProjectGraph): boolean {
  const mayLoadOthers = ({ target: { project, target } }: Task): boolean => {
    const targets = graph.nodes[project]?.data.targets ?? {};
    // Nx gives an atomized task the files of targets that only its metadata names.
    const isAtomizing = Object.values(targets).some(({ metadata }) => metadata?.nonAtomizedTarget);
    // A command may name a file itself, or start a script that does.
    return isAtomizing || /run-commands|run-script/.test(targets[target]?.executor ?? '');
  };
  const folders = tasks.filter(mayLoadOthers).map(({ projectRoot = '.' }) => projectRoot);
  if (folders.length > 0 && isInEnvFiles('NODE_OPTIONS', { root, projectRoots: folders, named: [] }))
    return true;
  const files = tasks.flatMap(({ projectRoot = '.', target: { target, configuration } }) =>
    envFilesOf({ projectRoot, target, configuration, envFile: undefined }),
  );
  return isInFiles('NODE_OPTIONS', root, [...new Set(files)]);
}

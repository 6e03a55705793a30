import type { ProjectGraph } from '@nx/devkit';
import { isInEnvFiles } from '@nx-impact/runners/idle';

/** Whether a task's `.env` files may set NODE_OPTIONS. Nx takes a variable from them only if it is not set. */
export function setsNodeOptions(root: string, { nodes }: ProjectGraph): boolean {
  const projects = Object.values(nodes).map(({ data }) => data);
  const named = projects
    .flatMap(({ targets = {} }) => Object.values(targets))
    .flatMap(({ options, configurations = {} }) => [options, ...Object.values(configurations)])
    .flatMap((options) => options?.envFile ?? []);
  return isInEnvFiles('NODE_OPTIONS', { root, projectRoots: projects.map((project) => project.root), named });
}

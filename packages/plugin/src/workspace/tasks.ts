import { posix } from 'node:path';
import type { NxJsonConfiguration, ProjectGraph } from '@nx/devkit';
import type { NxPlugin, Project, Target, Workspace } from '@nx-impact/core/model';
import { requireInstalled } from '../tasks/installed-nx';
import { PLUGIN_NAME } from './options';
import {
  dependenciesOfTask,
  dependencyKeys,
  filesetOf,
  type InputContext,
  outputsOf,
  taskInputs,
} from './task-inputs';

/** Adds what each target depends on by Nx's word: its inputs, its outputs, the tasks before it and the plugins. */
export function withTaskDependencies(
  workspace: Workspace,
  graph: ProjectGraph,
  nxJson: NxJsonConfiguration,
  configurationOf: InputContext['configurationOf'],
): Workspace {
  const context: InputContext = {
    graph,
    namedInputs: nxJson.namedInputs ?? {},
    configurationOf,
    projectsMatching(patterns) {
      if (patterns.every((name) => Object.hasOwn(graph.nodes, name))) return patterns;
      // Only Nx can say what a pattern means, and @nx/devkit does not offer this.
      const { findMatchingProjects } = requireInstalled(workspace.root)(
        'nx/src/utils/find-matching-projects',
      );
      return findMatchingProjects([...patterns], graph.nodes);
    },
  };
  const allTargets = Object.values(graph.nodes).flatMap(({ data }) => Object.values(data.targets ?? {}));
  const keys = [...new Set(allTargets.flatMap(dependencyKeys))];

  const complete = (project: Project): Project => {
    const configuration = configurationOf(project.name);
    const targets = Object.entries(project.targets).map(([name, target]): [string, Target] => {
      const given = configuration.targets?.[name] ?? {};
      const inputs = taskInputs(given, configuration, context);
      const waitsFor = dependenciesOfTask(given, project.name, context);
      return [name, { ...target, inputs, waitsFor, outputs: outputsOf(given, configuration) }];
    });
    const filesets = keys.map((key) => [key, filesetOf(key, configuration, context)]);
    return { ...project, filesets: Object.fromEntries(filesets), targets: Object.fromEntries(targets) };
  };
  return { ...workspace, plugins: pluginsOf(nxJson, graph), projects: workspace.projects.map(complete) };
}

/** A package that `nx.json` extends acts as a plugin does. */
function pluginsOf({ plugins = [], extends: parent }: NxJsonConfiguration, graph: ProjectGraph): NxPlugin[] {
  const named = plugins.map((entry) => (typeof entry === 'string' ? entry : entry.plugin));
  const specifiers = [...named, ...(parent && !parent.startsWith('.') ? [parent] : [])];
  return [...new Set(specifiers)]
    .filter((specifier) => specifier !== PLUGIN_NAME)
    .map((specifier) => {
      if (specifier.startsWith('.'))
        return { specifier, path: posix.normalize(specifier).replace(/\/$/, '') };
      const owner = Object.values(graph.nodes).find(({ name, data }) => {
        const packageName: string = data.metadata?.['js']?.packageName ?? name;
        return data.root !== '.' && `${specifier}/`.startsWith(`${packageName}/`);
      });
      return { specifier, path: owner?.data.root };
    });
}

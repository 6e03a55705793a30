import { posix } from 'node:path';
import type {
  NxJsonConfiguration,
  ProjectConfiguration,
  ProjectGraph,
  TargetConfiguration,
} from '@nx/devkit';
import { type Project, type Target, UserError, type Workspace } from '@nx-impact/core/model';
import { SELECTION_INPUT } from '../wiring';
import { workspaceInputs, type NamedInputs } from './inputs';
import { readOptions } from './options';
import { withTaskDependencies } from './tasks';

/** Nx's project graph as plain data. Throws a `UserError` if the plugin's options are invalid. */
export function toWorkspace(graph: ProjectGraph, nxJson: NxJsonConfiguration, root: string): Workspace {
  const workspace: Workspace = {
    root,
    defaultBase: nxJson.defaultBase ?? nxJson.affected?.defaultBase ?? 'main',
    options: readOptions(nxJson),
    extendedConfig: nxJson.extends?.startsWith('.') ? posix.normalize(nxJson.extends) : undefined,
    projects: Object.keys(graph.nodes)
      .sort()
      .map((name) => toProject(name, graph, nxJson.namedInputs ?? {})),
    editedSinceComputed: [],
  };
  const configurationOf = (name: string): ProjectConfiguration => ({
    ...withoutSelectionInput(graph.nodes[name]?.data ?? { root: '.' }),
    name,
  });
  return withTaskDependencies(workspace, graph, nxJson, configurationOf);
}

function toProject(name: string, graph: ProjectGraph, namedInputs: NamedInputs): Project {
  const project = { ...withoutSelectionInput(graph.nodes[name]!.data), name };
  const dependencies = directDependencies(name, graph);
  const inputOwners = ownersOfInheritedInputs(dependencies, graph);
  const targets = Object.entries(project.targets ?? {});
  const unusable = [name, ...targets.map(([key]) => key)].find((text) => text.includes('\0'));
  if (unusable !== undefined) {
    throw new UserError(
      `The name ${JSON.stringify(unusable)} in ${project.root} holds a NUL, which no process can be given: change it.`,
    );
  }
  const split = targets.filter(([, target]) => target.metadata?.nonAtomizedTarget);

  const toTarget = (targetName: string, target: TargetConfiguration): Target => ({
    executor: target.executor,
    options: target.options ?? {},
    configurations: target.configurations ?? {},
    defaultConfiguration: target.defaultConfiguration,
    script: target.executor === 'nx:run-script' ? target.metadata?.['scriptContent'] : undefined,
    workspaceInputs: workspaceInputs(target.inputs, project, inputOwners, namedInputs),
    dependsOn: (target.dependsOn ?? []).map((entry) =>
      typeof entry === 'string' ? entry.replace(/^\^/, '') : entry.target,
    ),
    prerequisites: target.dependsOn,
    continuous: target.continuous === true,
    // Nx marks only the parent, whose children carry its name as a prefix.
    nonAtomizedTarget: split.find(
      ([parent]) => targetName === parent || targetName.startsWith(`${parent}--`),
    )?.[1].metadata?.nonAtomizedTarget,
  });

  return {
    name,
    root: project.root || '.',
    sourceRoot: project.sourceRoot,
    tags: project.tags ?? [],
    dependencies,
    // Nx has expanded the patterns by now, and left the exclusions in.
    implicitDependencies: (project.implicitDependencies ?? []).filter((other) => other in graph.nodes).sort(),
    targets: Object.fromEntries(targets.map(([key, target]) => [key, toTarget(key, target)])),
  };
}

/** The paths in the plugin's own named input repeat its options, which say more exactly what each path selects. */
function withoutSelectionInput(project: ProjectConfiguration): ProjectConfiguration {
  return { ...project, namedInputs: { ...project.namedInputs, [SELECTION_INPUT]: [] } };
}

function directDependencies(name: string, graph: ProjectGraph): string[] {
  const targets = (graph.dependencies[name] ?? []).map(({ target }) => target);
  return [...new Set(targets)].filter((target) => target in graph.nodes).sort();
}

/** Of all the transitive dependencies: those with named inputs of their own, and one for the rest. */
function ownersOfInheritedInputs(direct: readonly string[], graph: ProjectGraph) {
  const reached = new Set(direct);
  for (const name of reached) {
    for (const { target } of graph.dependencies[name] ?? []) if (target in graph.nodes) reached.add(target);
  }
  const owners = new Map<string, ProjectConfiguration>();
  for (const name of reached) {
    const data = withoutSelectionInput(graph.nodes[name]!.data);
    const naming = Object.entries(data.namedInputs ?? {}).filter(([, inputs]) =>
      inputs.some((input) => typeof input === 'string' || !('env' in input || 'runtime' in input)),
    );
    owners.set(JSON.stringify(naming), data);
  }
  return [...owners.values()];
}

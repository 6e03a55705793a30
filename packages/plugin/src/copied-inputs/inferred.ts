import type { NxJsonConfiguration, ProjectConfiguration } from '@nx/devkit';
import { anyGlob, matcher } from '@nx-impact/core/globs';
import { openSnapshot } from '@nx-impact/core/snapshot';
import { nxMajorVersion, requireInstalled } from '../tasks/installed-nx';
import type { InferredInputs } from './stale';

type Nodes = { readonly projects?: Record<string, Partial<ProjectConfiguration>> };

/** A plugin as Nx has loaded it, with its options bound. */
interface LoadedPlugin {
  readonly name: string;
  readonly include?: string[];
  readonly exclude?: string[];
  readonly createNodes?: readonly [
    glob: string,
    create: (files: string[], context: object) => Promise<[plugin: string, file: string, nodes: Nodes][]>,
  ];
}

/** The inputs and outputs that the workspace's plugins infer, which Nx's graph lacks once a list replaces them. Runs in a child process. */
export async function inferredInputs({
  root,
  nxJson,
}: {
  readonly root: string;
  readonly nxJson: NxJsonConfiguration;
}): Promise<InferredInputs> {
  // Only Nx can load every kind of plugin, and @nx/devkit does not offer this.
  const { getPlugins } = requireInstalled(root)('nx/src/project-graph/plugins/get-plugins');
  const plugins: LoadedPlugin[] = await (nxMajorVersion(root) < 23
    ? getPlugins(root)
    : getPlugins(nxJson, root));
  const paths = [...(await openSnapshot(root)).files.keys()].sort();
  const inferred: InferredInputs = {};
  for (const { name, createNodes, include, exclude = [] } of plugins) {
    // Nx's own plugins read the lists that are to be checked.
    if (!createNodes || name.startsWith('nx/core/')) continue;
    const [glob, create] = createNodes;
    const isIncluded = matcher([
      ...(include?.length ? include : ['**']),
      ...exclude.map((each) => `!${each}`),
    ]);
    const isRead = anyGlob([glob], { dot: true });
    const files = paths.filter((path) => isRead(path) && isIncluded(path));
    const results = await create(files, { workspaceRoot: root, nxJsonConfiguration: nxJson });
    for (const [key, project] of results.flatMap(([, , nodes]) => Object.entries(nodes.projects ?? {}))) {
      for (const [target, { inputs, outputs }] of Object.entries(project.targets ?? {})) {
        const targets = (inferred[project.root ?? key] ??= {});
        const earlier = targets[target];
        targets[target] = { inputs: inputs ?? earlier?.inputs, outputs: outputs ?? earlier?.outputs };
      }
    }
  }
  return inferred;
}

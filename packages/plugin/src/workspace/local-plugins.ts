import { posix } from 'node:path';
import type { NxJsonConfiguration, ProjectGraph } from '@nx/devkit';
import { PLUGIN_NAME } from './options';

/** The files and folders of the workspace that hold the code of its Nx plugins, or the rest of `nx.json`. */
export function localPluginPaths(
  nxJson: NxJsonConfiguration,
  graph: ProjectGraph,
  aliases: Readonly<Record<string, readonly string[]>>,
): string[] {
  const projects = Object.values(graph.nodes).filter(({ data }) => data.root !== '.');
  const named = (nxJson.plugins ?? []).map((entry) => (typeof entry === 'string' ? entry : entry.plugin));
  const paths = new Set<string>();
  const owners = new Set<string>();
  for (const specifier of named.filter((name) => name !== PLUGIN_NAME)) {
    const file = specifier.startsWith('.') ? specifier : aliases[specifier]?.[0];
    const path = file && posix.normalize(file);
    if (path) paths.add(posix.extname(path) && posix.dirname(path) !== '.' ? posix.dirname(path) : path);
    for (const { name, data } of projects) {
      const packageName: string = data.metadata?.['js']?.packageName ?? name;
      if (`${specifier}/`.startsWith(`${packageName}/`) || path?.startsWith(`${data.root}/`))
        owners.add(name);
    }
  }
  for (const name of owners) {
    paths.add(graph.nodes[name]!.data.root);
    for (const { target } of graph.dependencies[name] ?? []) if (target in graph.nodes) owners.add(target);
  }
  if (nxJson.extends?.startsWith('.')) paths.add(posix.normalize(nxJson.extends));
  return [...paths].sort();
}

import type { ProjectGraph, ProjectGraphProjectNode } from '@nx/devkit';
import { groupBy } from '@nx-impact/core/model';
import { type Drawing } from '@nx-impact/core/query';
import { labeller, plain } from './labels';

/** A view in the shape that `nx graph --file` writes, with a project for each symbol. */
export type SymbolProjects = Pick<ProjectGraph, 'nodes' | 'dependencies'>;

/** The viewer draws only projects, and groups them by folder. `taken` holds the names of the real ones. */
export function toSymbolProjects({ nodes, edges }: Drawing, taken: readonly string[]): SymbolProjects {
  const labelOf = labeller(nodes, taken);
  const outgoing = groupBy(edges, ({ source }) => source);
  const projects = nodes.map(({ id, file, line = 1, project = 'workspace' }, i): ProjectGraphProjectNode => {
    const metadata = { description: `${file}:${line}`, symbol: id, project };
    // A slash would split a scoped name into two folders, so one that looks the same stands in.
    const folder = project.split('/').map(plain).join('\u2215');
    return { name: labelOf(id), type: 'lib', data: { root: `${folder}/${i}`, metadata } };
  });
  const dependencies = nodes.map(({ id }) => {
    const source = labelOf(id);
    const byTarget = groupBy(outgoing.get(id) ?? [], ({ target }) => labelOf(target));
    const leaving = Array.from(byTarget, ([target, alike]) => {
      const references = alike
        .flatMap(({ uses }) => uses)
        .map(({ relation, file, line }) => ({ relation, file, line }));
      return { source, target, type: 'static', references };
    });
    return [source, leaving];
  });
  return {
    nodes: Object.fromEntries(projects.map((project) => [project.name, project])),
    dependencies: Object.fromEntries(dependencies),
  };
}

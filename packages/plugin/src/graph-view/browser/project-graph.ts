import type { PageView } from '../page-data';

/** A view as the data of Nx's viewer, which shows a project's root and tags, and an edge's type and files. */
export function asProjectGraph({ nodes, edges, isAffected }: PageView): object {
  const leaving = new Map(nodes.map(({ name }) => [name, edges.filter(({ source }) => source === name)]));
  const byNode = (valueOf: (own: PageView['edges']) => object[]) =>
    Object.fromEntries(Array.from(leaving, ([name, own]) => [name, valueOf(own)]));
  return {
    projects: nodes.map(({ name, place, kind }) => ({
      name,
      type: 'lib',
      data: { name, root: place, tags: kind ? [kind] : [], targets: {} },
    })),
    dependencies: byNode((own) => own.map(({ source, target, kind }) => ({ source, target, type: kind }))),
    fileMap: byNode((own) =>
      own.flatMap(({ target, places }) => places.map((file) => ({ file, deps: [target] }))),
    ),
    affected: isAffected ? nodes.map(({ name }) => name) : [],
  };
}

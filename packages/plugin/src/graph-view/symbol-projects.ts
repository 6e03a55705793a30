import { posix } from 'node:path';
import type { ProjectGraph, ProjectGraphProjectNode } from '@nx/devkit';
import { type Drawing, groupBy, type ViewNode } from '@nx-impact/core/query';

/** A view in the shape that `nx graph --file` writes, with a project for each symbol. */
export type SymbolProjects = Pick<ProjectGraph, 'nodes' | 'dependencies'>;

/** The viewer draws only projects, and groups them by folder. `taken` holds the names of the real ones. */
export function toSymbolProjects({ nodes, edges }: Drawing, taken: readonly string[]): SymbolProjects {
  const names = uniqueNames(nodes, taken);
  const outgoing = groupBy(edges, ({ source }) => source);
  const projects = nodes.map(({ id, file, line, project = 'workspace' }, i): ProjectGraphProjectNode => {
    const metadata = { description: `${file}:${line}`, symbol: id, project };
    // A slash would split a scoped name into two folders, so one that looks the same stands in.
    const folder = project.split('/').map(plain).join('\u2215');
    return { name: names.get(id)!, type: 'lib', data: { root: `${folder}/${i}`, metadata } };
  });
  const dependencies = nodes.map(({ id }) => {
    const source = names.get(id)!;
    const targets = new Set(outgoing.get(id)?.map(({ target }) => names.get(target)!));
    return [source, Array.from(targets, (target) => ({ source, target, type: 'static' }))];
  });
  return {
    nodes: Object.fromEntries(projects.map((project) => [project.name, project])),
    dependencies: Object.fromEntries(dependencies),
  };
}

function uniqueNames(nodes: readonly ViewNode[], taken: readonly string[]): Map<string, string> {
  const namesakes = groupBy(nodes, ({ name }) => plain(name));
  const used = new Set(taken);
  const names = new Map<string, string>();
  // Nx keeps projects in plain objects, where `constructor` is always there.
  const isFree = (name: string) => !used.has(name) && !(name in {});
  for (const { id, name, file, mark } of nodes) {
    const place = plain(posix.basename(id === file ? posix.dirname(file) : file));
    const isClear = namesakes.get(plain(name))!.length === 1 && isFree(plain(name));
    const label = [plain(name), !isClear && `(${place})`, mark && `(${mark})`].filter(Boolean).join(' ');
    let unique = label;
    for (let count = 2; !isFree(unique); count++) unique = `${label} ${count}`;
    used.add(unique);
    names.set(id, unique);
  }
  return names;
}

/** Nx reads names as patterns, and the viewer puts them into selectors. */
function plain(name: string): string {
  return name.replace(/[^\p{L}\p{N}_$@.-]|^\.+$/gu, '_');
}

import { posix } from 'node:path';
import type { Snapshot } from '../../model/snapshot';
import { projectFinder, type Project, type Workspace } from '../../model/workspace';
import { objectOf, openTree, stringsOf, within, type Json, type Tree } from './resolve/tree';

/** By project, the specifiers that its package and the workspace's tsconfig `paths` declare. */
export function entryPoints(
  snapshot: Snapshot,
  { projects }: Pick<Workspace, 'projects'>,
): Map<string, string[]> {
  const tree = openTree(snapshot, undefined);
  const projectOf = projectFinder(projects);
  const aliases = new Map(projects.map((project) => [project, [] as Alias[]]));
  for (const alias of aliasesIn(tree).flatMap((alias) => spreadOver(projects, alias))) {
    const project = projectOf(alias.target);
    if (project) aliases.get(project)?.push(alias);
  }

  const entriesOf = (project: Project) => {
    const own = aliases.get(project) ?? [];
    const chosen = [
      ...own.filter((alias) => !opensEveryFile(alias)).map(({ specifier }) => specifier),
      ...packageEntries(tree.json(within(project.root, 'package.json')) ?? {}),
    ];
    // An alias to every file is a way around the entry points, unless it is the only way in.
    return [...new Set(chosen.length > 0 ? chosen : own.map(({ specifier }) => specifier))].sort();
  };
  // A project at the root holds whatever belongs to no other, such as shared scripts.
  return new Map(
    projects.filter(({ root }) => root !== '.').map((project) => [project.name, entriesOf(project)]),
  );
}

interface Alias {
  readonly specifier: string;
  readonly target: string;
}

function aliasesIn(tree: Tree): Alias[] {
  return tree.configs().flatMap((config) => {
    const { baseUrl, paths } = objectOf(tree.json(config)?.compilerOptions) ?? {};
    const base = posix.join(posix.dirname(config), ...stringsOf(baseUrl));
    return Object.entries(objectOf(paths) ?? {}).flatMap(([specifier, targets]) =>
      stringsOf(targets).map((target) => ({ specifier, target: posix.join(base, target) })),
    );
  });
}

/** An alias whose wildcard stands for the folder of a project is one alias for each project. */
function spreadOver(projects: readonly Project[], alias: Alias): Alias[] {
  const [start = '', end] = alias.target.split('*');
  if (end === undefined) return [alias];
  const spread = projects
    .filter(({ root }) => root.startsWith(start))
    .map(({ root }) => ({
      specifier: alias.specifier.replace('*', () => root.slice(start.length)),
      target: root + end,
    }));
  return [alias, ...spread];
}

function opensEveryFile({ target }: Alias): boolean {
  return posix.basename(target).includes('*');
}

function packageEntries({ name, exports, main, module, types }: Json): string[] {
  if (typeof name !== 'string' || !(exports ?? main ?? module ?? types)) return [];
  const subpaths = Object.entries(objectOf(exports) ?? {}).filter(
    ([key, target]) => key.startsWith('.') && target,
  );
  return subpaths.length > 0 ? subpaths.map(([key]) => name + key.slice(1)) : [name];
}

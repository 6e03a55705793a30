import { posix } from 'node:path';
import type { Snapshot } from '../../model/snapshot';
import { projectFinder, type Workspace } from '../../model/workspace';
import { append } from '../tree-sitter/symbol-table';
import { fileModules, plainModules } from './standard-library';

/** A module's file without `.py` or `/__init__.py`. For a namespace package, its folder. */
export type ModulePath = string;

export interface FoundModules {
  /** Every place where the module may be, the likeliest first. */
  readonly paths: readonly ModulePath[];
  /** Whether the first is under a known source root. If not, an installed package may be meant instead. */
  readonly certain: boolean;
}

export interface SourceRoots {
  find(importer: string, specifier: string): FoundModules;
  fileOf(module: ModulePath): string | undefined;
  exists(module: ModulePath): boolean;
}

export const modulePathOf = (file: string): ModulePath =>
  posix.basename(file) === '__init__.py' ? posix.dirname(file) : file.slice(0, -'.py'.length);

/**
 * `sys.path` is decided when a program runs, so any folder may be a source root. The known ones come first:
 * the folder above the importer's package, and a project's folder or its `src`.
 */
export function findSourceRoots({ files }: Snapshot, workspace: Workspace): SourceRoots {
  const projectOf = projectFinder(workspace.projects);
  const known = new Set(['.', ...workspace.projects.map(({ root }) => root)]);
  const modules = new Set<ModulePath>();
  const byName = new Map<string, ModulePath[]>();
  const testFolders = new Set<string>();
  for (const file of files.keys()) {
    if (/(^|\/)(pyproject\.toml|setup\.(py|cfg))$/.test(file)) known.add(posix.dirname(file));
    if (!file.endsWith('.py')) continue;
    if (/(^|\/)(test_[^/]*|conftest)\.py$/.test(file)) testFolders.add(posix.dirname(file));
    for (let path = modulePathOf(file); path !== '.' && !modules.has(path); path = posix.dirname(path)) {
      modules.add(path);
      append(byName, posix.basename(path), path);
    }
  }
  const fileOf = (module: ModulePath) =>
    [posix.join(module, '__init__.py'), `${module}.py`].find((file) => files.has(file));
  const isPackage = (folder: string) => folder !== '.' && files.has(`${folder}/__init__.py`);
  const isKnown = (root: string) =>
    known.has(root) || (/(^|\/)(src|lib)$/.test(root) && known.has(posix.dirname(root)));

  function find(folder: string, specifier: string): FoundModules {
    const dots = /^\.*/.exec(specifier)![0].length;
    const names = specifier.slice(dots).split('.');
    if (dots > 0)
      return { paths: [posix.join(folder, '../'.repeat(dots - 1), ...names, '.')], certain: true };
    let ownRoot = folder;
    while (isPackage(ownRoot)) ownRoot = posix.dirname(ownRoot);
    const isStandard = plainModules.has(names[0]!) || fileModules.has(names[0]!);
    const ranked = (byName.get(names[0]!) ?? [])
      .map((top) => {
        const root = posix.dirname(top);
        const isNear = projectOf(top) === projectOf(folder);
        const rank = root === ownRoot ? 0 : isKnown(root) ? (isNear ? 1 : 2) : isNear ? 3 : 4;
        // pytest puts such a folder ahead of the standard library, for all the code that its tests load.
        const hidesStandard = testFolders.has(root) && !isPackage(root) && fileOf(top) !== undefined;
        return { top, rank, hidesStandard, path: posix.join(root, ...names) };
      })
      .filter(({ rank, hidesStandard }) => rank < 3 || !isStandard || hidesStandard)
      .sort((a, b) => Number(modules.has(b.path)) - Number(modules.has(a.path)) || a.rank - b.rank);
    const [best] = ranked;
    if (!best) return { paths: [], certain: false };
    // A project's own module hides those of other projects, but a namespace package is spread over them.
    const hides = best.rank < 2 && fileOf(best.top) !== undefined;
    const paths = ranked.filter(({ rank }) => !hides || rank < 2 || rank === 3).map(({ path }) => path);
    return { paths, certain: best.rank < 3 && modules.has(best.path) && fileOf(best.path) !== undefined };
  }

  const answers = new Map<string, FoundModules>();
  return {
    fileOf,
    exists: (module) => modules.has(module),
    find(importer, specifier) {
      const key = `${posix.dirname(importer)}\0${specifier}`;
      if (!answers.has(key)) answers.set(key, find(posix.dirname(importer), specifier));
      return answers.get(key)!;
    },
  };
}

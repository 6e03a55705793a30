import { posix } from 'node:path';
import { anyGlob } from '../../../globs/globs';
import { memoise } from '../../../model/memoise';
import { within } from './tree';
import type { Tsconfig, TsconfigReader } from './tsconfig';

export interface TsconfigOwners {
  /** The tsconfig whose `paths` apply to a file, of those in `folder` and above. */
  ownerOf(file: string, folder: string): Tsconfig | undefined;
  /** The tsconfig that compiles a file, if there is one and its `emission` says anything. */
  compilerOf(file: string, folder: string): Tsconfig | undefined;
  /** Every tsconfig in a folder and above it, nearest first. They are the last resort for a file that none includes. */
  above(folder: string): readonly Tsconfig[];
}

const configNames = ['tsconfig.json', 'jsconfig.json', 'tsconfig.base.json'];

export function tsconfigOwners(read: TsconfigReader, exists: (path: string) => boolean): TsconfigOwners {
  const above = memoise((folder: string): readonly Tsconfig[] => {
    const outer = folder === '.' ? [] : above(posix.dirname(folder));
    const own = configNames.map((name) => within(folder, name)).filter(exists);
    return own.length === 0 ? outer : [...own.flatMap((path) => read(path) ?? []), ...outer];
  });

  const referencesOf = memoise((solution: Tsconfig) => {
    const all = new Set([solution]);
    for (const config of all) {
      // A reference to another project cannot own this project's files.
      const own = config.references.filter(
        (path) => solution.folder === '.' || path.startsWith(`${solution.folder}/`),
      );
      for (const reference of own) all.add(read(reference) ?? solution);
    }
    return [...all].slice(1);
  });

  /** Empty when they all map specifiers as the solution does, which spares matching its globs. */
  const distinctReferences = memoise((solution: Tsconfig) => {
    const isAlike = (config: Tsconfig) =>
      config.paths === solution.paths &&
      config.baseUrl === solution.baseUrl &&
      (!config.paths || config.pathsBase === solution.pathsBase);
    return referencesOf(solution).every(isAlike) ? [] : referencesOf(solution);
  });
  const includes = memoise(inclusionTest);

  return {
    above,
    compilerOf(file, folder) {
      const [nearest] = above(folder);
      const candidates = nearest ? [...referencesOf(nearest), nearest] : [];
      if (!candidates.some(({ emission }) => emission)) return undefined;
      return candidates.find((config) => includes(config)(file));
    },
    ownerOf(file, folder) {
      const [nearest] = above(folder);
      return nearest && (distinctReferences(nearest).find((config) => includes(config)(file)) ?? nearest);
    },
  };
}

function inclusionTest({ folder, files, include, exclude }: Tsconfig): (file: string) => boolean {
  // To the compiler only `*` and `?` are special, and a folder stands for all that is in it.
  const matcher = (patterns: readonly string[]) =>
    anyGlob(
      patterns
        .map((pattern) => pattern.replace(/[()[\]{}!+@]/g, '\\$&'))
        .flatMap((pattern) => [pattern, posix.join(pattern, '**')]),
      { dot: true },
    );
  const included = matcher(include ?? (files ? [] : [folder]));
  const excluded = matcher(exclude ?? []);
  return (file) => files?.includes(file) || (included(file) && !excluded(file));
}

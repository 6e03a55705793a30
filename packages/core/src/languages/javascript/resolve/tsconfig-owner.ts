import { posix } from 'node:path';
import { memoise } from './memoise';
import { foldersUpFrom } from './tree';
import type { Tsconfig, TsconfigReader } from './tsconfig';

export interface TsconfigOwners {
  /** The tsconfig whose `paths` apply to a file. */
  ownerOf(file: string): Tsconfig | undefined;
  /** Every tsconfig in a folder and above it, nearest first. They are the last resort for a file that none includes. */
  above(folder: string): readonly Tsconfig[];
}

export function tsconfigOwners(read: TsconfigReader, exists: (path: string) => boolean): TsconfigOwners {
  const within = memoise((folder: string) =>
    ['tsconfig.json', 'jsconfig.json', 'tsconfig.base.json']
      .map((name) => posix.join(folder, name))
      .filter(exists)
      .flatMap((path) => read(path) ?? []),
  );
  const above = memoise((folder: string) => foldersUpFrom(folder).flatMap(within));

  /** Empty when they all map specifiers as the solution does, which spares matching its globs. */
  const distinctReferences = memoise((solution: Tsconfig) => {
    const all = new Set([solution]);
    for (const config of all) {
      // A reference to another project cannot own this project's files.
      const own = config.references.filter(
        (path) => solution.folder === '.' || path.startsWith(`${solution.folder}/`),
      );
      for (const reference of own) all.add(read(reference) ?? solution);
    }
    const isAlike = (config: Tsconfig) =>
      config.paths === solution.paths &&
      config.baseUrl === solution.baseUrl &&
      (!config.paths || config.pathsBase === solution.pathsBase);
    return [...all].every(isAlike) ? [] : [...all].slice(1);
  });
  const includes = memoise(inclusionTest);

  return {
    above,
    ownerOf(file) {
      const [nearest] = above(posix.dirname(file));
      return nearest && (distinctReferences(nearest).find((config) => includes(config)(file)) ?? nearest);
    },
  };
}

function inclusionTest({ folder, files, include, exclude }: Tsconfig): (file: string) => boolean {
  const picomatch = require('picomatch') as typeof import('picomatch');
  // To the compiler only `*` and `?` are special, and a folder stands for all that is in it.
  const matcher = (patterns: readonly string[]) =>
    picomatch(
      patterns
        .map((pattern) => pattern.replace(/[()[\]{}!+@]/g, '\\$&'))
        .flatMap((pattern) => [pattern, posix.join(pattern, '**')]),
      { dot: true },
    );
  const included = matcher(include ?? (files ? [] : [folder]));
  const excluded = matcher(exclude ?? []);
  return (file) => files?.includes(file) || (included(file) && !excluded(file));
}

import { posix } from 'node:path';
import type { Snapshot } from '../../../model/snapshot';
import { loadSources } from '../../tree-sitter/load';
import { memoise } from '../../../model/memoise';
import { append } from '../../tree-sitter/symbol-table';
import { hasIgnoredName } from '../constraints';
import { conventionalName } from '../grammar';
import { findModules } from '../modules';
import type { Behaviour, Unit } from './behaviour';

export interface Import {
  readonly path: string;
  /** `.` and `_` too. */
  readonly names: readonly string[];
  /** None for a package outside the workspace. */
  readonly folders: readonly string[];
  /** Whether the file's code has none of `names`. It is then imported for its effects, or declares another name. */
  readonly isUnnamed: boolean;
}

/** The Go files of one revision, by folder. Every variant for a platform or a tag counts. */
export interface Packages {
  readonly folders: readonly string[];
  /** Every file in a folder, Go or not, but those that no build has. */
  filesIn(folder: string): readonly string[];
  /** Undefined for a file that is not Go, or could not be parsed. */
  behaviourOf(file: string): Behaviour | undefined;
  isCommand(file: string): boolean;
  /** Whether no build has the file, because of its name or `//go:build ignore`. */
  isIgnored(file: string): boolean;
  /** By name, with the file of each. */
  unitsIn(folder: string): ReadonlyMap<string, readonly (Unit & { readonly file: string })[]>;
  importsOf(file: string): readonly Import[];
}

export const isTestFile = (file: string): boolean => file.endsWith('_test.go');

export async function loadPackages(snapshot: Snapshot): Promise<Packages> {
  const { files } = await loadSources<Behaviour>(snapshot, ['.go']);
  const modules = findModules(snapshot);
  const byFolder = new Map<string, string[]>();
  const behaviourOf = (file: string) => files.get(file)?.behaviour;
  const isIgnored = (file: string) =>
    file.endsWith('.go') && (hasIgnoredName(file) || Boolean(behaviourOf(file)?.isIgnored));
  for (const file of [...snapshot.files.keys()].sort())
    if (!isIgnored(file)) append(byFolder, posix.dirname(file), file);
  const filesIn = (folder: string) => byFolder.get(folder) ?? [];
  const namesOf = memoise((folder: string) => [
    ...new Set(filesIn(folder).flatMap((file) => files.get(file)?.namespace ?? [])),
  ]);
  return {
    folders: [...byFolder.keys()].filter((folder) => filesIn(folder).some((file) => file.endsWith('.go'))),
    filesIn,
    behaviourOf,
    isIgnored,
    isCommand: (file) => files.get(file)?.namespace === 'main',
    unitsIn: memoise((folder) => {
      const units = new Map<string, (Unit & { file: string })[]>();
      for (const file of filesIn(folder)) {
        for (const unit of behaviourOf(file)?.units ?? []) append(units, unit.name, { ...unit, file });
      }
      return units;
    }),
    importsOf: memoise((file: string) => {
      const { imports = [], units = [], load } = behaviourOf(file) ?? {};
      const selectors = [...units, ...(load ? [load] : [])].flatMap(({ paths, readers }) => [
        ...paths,
        ...readers.map(({ callee }) => callee),
      ]);
      const owners = new Set(selectors.flatMap((selector) => /^[^.]+(?=\.)/.exec(selector) ?? []));
      return imports.map(({ path, alias }) => {
        const folders = modules.foldersOf(posix.dirname(file), path);
        const names = alias ? [alias] : [conventionalName(path), ...folders.flatMap(namesOf)];
        return { path, folders, names, isUnnamed: !names.some((name) => owners.has(name)) };
      });
    }),
  };
}

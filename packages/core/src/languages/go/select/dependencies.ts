import { posix } from 'node:path';
import { UNKNOWN_PATH } from '../../tree-sitter/select/path-patterns';
import {
  type Key,
  keyOf,
  type Part,
  type ReadScope,
  REFLECTION,
  widest,
} from '../../tree-sitter/select/program';
import type { Code } from './behaviour';
import type { Packages } from './packages';
import {
  assertionLibraries,
  isStandard,
  listedPackages,
  plainPackages,
  readsGivenPath,
  spawns,
} from './standard-library';

export type Dependencies = Required<Pick<Part, 'uses' | 'mentions' | 'reach' | 'reads' | 'strings'>>;

/** Whether a package outside the workspace may read any file or start a process, for all that is known of it. */
export const isLibrary = (path: string): boolean => !isStandard(path) && !assertionLibraries.test(path);

/** What stretches of code depend on, each in its own file. */
export function dependenciesOf(
  codes: readonly (Code & { readonly file: string })[],
  packages: Packages,
): Dependencies {
  const uses = new Set<Key>();
  const mentions = codes.flatMap(({ selected }) => selected);
  const reach: ReadScope[] = [];
  const reads = codes.flatMap((code) => code.reads);
  const use = (folder: string, name: string) =>
    packages.unitsIn(folder).has(name) && uses.add(keyOf('unit', folder, name));
  const useExternal = (path: string, name: string, patterns?: readonly string[]) => {
    if (name) uses.add(keyOf('library', path));
    if (!listedPackages.test(path)) mentions.push(REFLECTION);
    if (!plainPackages.test(path)) reach.push('files');
    if (isLibrary(path)) reach.push('workspace');
    if (readsGivenPath.test(`${path}.${name}`)) reads.push(...(patterns ?? [UNKNOWN_PATH]));
    if (spawns.test(`${path}.${name}`)) reach.push('anything');
  };

  for (const { file, paths, readers } of codes) {
    const imports = packages.importsOf(file);
    const selectors = [...paths.map((callee) => ({ callee, patterns: undefined })), ...readers];
    for (const { callee, patterns } of selectors) {
      const [first = '', second = ''] = callee.split('.');
      use(posix.dirname(file), first);
      for (const { path, names, folders } of imports) {
        const name = names.includes('.') ? first : names.includes(first) ? second : '';
        for (const folder of folders) use(folder, name);
        if (name && folders.length === 0) useExternal(path, name, patterns);
      }
    }
    // A library's package need not be named after its path, so any code of the file may be using it.
    for (const { path, folders, isUnnamed } of imports)
      if (folders.length === 0 && isUnnamed && !isStandard(path)) useExternal(path, '');
  }
  if (mentions.includes('Method') || mentions.includes('MethodByName') || mentions.includes('Methods'))
    mentions.push(REFLECTION);
  // These assertions of testify look at the disk. They are methods too, so no import need lead to them.
  if (mentions.some((name) => /^(No)?(File|Dir)Existsf?$/.test(name))) reach.push('workspace');
  return {
    uses: [...uses],
    mentions,
    reach: widest(reach),
    reads,
    strings: codes.flatMap(({ strings }) => strings),
  };
}

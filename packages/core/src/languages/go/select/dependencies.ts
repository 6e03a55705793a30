import { posix } from 'node:path';
import { type Key, keyOf, type Part, type Reach, REFLECTION, widest } from '../../tree-sitter/select/program';
import type { Code } from './behaviour';
import type { Packages } from './packages';
import { listedPackages, plainPackages, spawns } from './standard-library';

export type Dependencies = Required<Pick<Part, 'uses' | 'mentions' | 'reach' | 'strings'>>;

/** What stretches of code depend on, each in its own file. */
export function dependenciesOf(
  codes: readonly (Code & { readonly file: string })[],
  packages: Packages,
): Dependencies {
  const uses = new Set<Key>();
  const mentions = codes.flatMap(({ selected }) => selected);
  const reach: Reach[] = [];
  const use = (folder: string, name: string) =>
    packages.unitsIn(folder).has(name) && uses.add(keyOf('unit', folder, name));
  const useExternal = (path: string, name: string) => {
    if (name) uses.add(keyOf('library', path));
    if (!listedPackages.test(path)) mentions.push(REFLECTION);
    if (!plainPackages.test(path)) reach.push('files');
    if (spawns.test(`${path}.${name}`)) reach.push('anything');
  };

  for (const { file, paths } of codes) {
    const imports = packages.importsOf(file);
    for (const [first = '', second = ''] of paths.map((path) => path.split('.'))) {
      use(posix.dirname(file), first);
      for (const { path, names, folders } of imports) {
        const name = names.includes('.') ? first : names.includes(first) ? second : '';
        for (const folder of folders) use(folder, name);
        if (name && folders.length === 0) useExternal(path, name);
      }
    }
    // A library's package need not be named after its path, so any code of the file may be using it.
    for (const { path, folders } of imports)
      if (folders.length === 0 && /^[^/]*\./.test(path)) useExternal(path, '');
  }
  if (mentions.includes('Method') || mentions.includes('MethodByName') || mentions.includes('Methods'))
    mentions.push(REFLECTION);
  return {
    uses: [...uses],
    mentions,
    reach: widest(reach),
    strings: codes.flatMap(({ strings }) => strings),
  };
}

import { posix } from 'node:path';
import { type Import, ownerOf } from '../tree-sitter/facts';
import { type Address, namespaceAt, words } from '../tree-sitter/import-rules';
import type { RulesFactory } from '../tree-sitter/language';
import { findCrates } from './crates';

const commonMethods = words(`
  as_bytes as_ref as_str clone cmp contains eq expect extend fmt from get hash insert into into_iter is_empty iter
  len map next parse partial_cmp push remove to_string unwrap write`);

/** `mod` declarations build the tree, not folders, so a file's namespace is one flat name. */
const namespaceOf = (file: string) => namespaceAt(file).replaceAll('/', ' ');

export const createRules: RulesFactory = (files, snapshot) => {
  const crates = findCrates(snapshot);
  const moduleFile = (file: string, { specifier, scope }: Import) => {
    // A crate's root and a `mod.rs` keep their modules beside them, and other files in a folder of their name.
    const folders = [file.slice(0, -'.rs'.length), posix.dirname(file)];
    return folders
      .map((folder) => posix.join(folder, ...scope.split('.'), specifier))
      .flatMap((path) => [path, `${path}.rs`, `${path}/mod.rs`])
      .find((path) => path !== file && files.has(path));
  };

  const parents = new Map<Address, Address>();
  for (const [file, { imports }] of files) {
    for (const found of imports) {
      const child = found.path.length === 0 && moduleFile(file, found);
      if (!child || parents.has(namespaceOf(child))) continue;
      parents.set(namespaceOf(child), namespaceOf(file) + (found.scope && `#${found.scope}`));
    }
  }
  const parentOf = (module: Address): Address | undefined => {
    const [namespace, inner] = module.split('#');
    return inner ? namespace + (ownerOf(inner) && `#${ownerOf(inner)}`) : parents.get(module);
  };
  const crateOf = (module: Address): Address => {
    const chain = new Set([module]);
    for (const link of chain) chain.add(parentOf(link) ?? link);
    return [...chain].at(-1)!;
  };

  return {
    reExports: true,
    implicitMembers: false,
    commonMethods,
    namespaceOf,
    locate(file, found) {
      if (found.path.length > 0) return 'scope';
      const child = moduleFile(file, found);
      return child ? { namespace: namespaceOf(child) } : 'external';
    },
    fallback(_file, module, [first, ...rest]) {
      if (first === 'crate') return { namespace: crateOf(module), path: rest };
      if (first !== 'self' && first !== 'super') {
        const root = crates.get(first!);
        return root && files.has(root) ? { namespace: namespaceOf(root), path: rest } : undefined;
      }
      const path = first === 'super' ? [first, ...rest] : rest;
      let namespace = module;
      for (; path[0] === 'super'; path.shift()) namespace = parentOf(namespace) ?? namespace;
      return { namespace, path };
    },
  };
};

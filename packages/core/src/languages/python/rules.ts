import { namespaceAt, words } from '../tree-sitter/import-rules';
import type { RulesFactory } from '../tree-sitter/language';
import { posix } from 'node:path';
import { findSourceRoots, modulePathOf } from './source-roots';

const commonMethods = words(`
  add append clear close copy count decode encode endswith extend find flush format get group index insert isatty
  items join keys lower match pop read readline remove replace search seek setdefault sort split startswith strip
  update upper values write`);

export const createRules: RulesFactory = (_files, snapshot, workspace) => {
  const roots = findSourceRoots(snapshot, workspace);
  return {
    reExports: true,
    implicitMembers: false,
    commonMethods,
    namespaceOf: (file) => namespaceAt(modulePathOf(file)),
    locate(file, { specifier }) {
      const { paths, certain } = roots.find(file, specifier);
      const [path] = paths;
      if (path === undefined) return 'external';
      // A module inside a package is not importable by its own name, but a top-level package somewhere else may be.
      const above = posix.join(path, '../'.repeat(specifier.split('.').length), '__init__.py');
      const isPlausible = paths.length === 1 && !snapshot.files.has(above) && path !== modulePathOf(file);
      return certain || isPlausible ? { namespace: namespaceAt(path) } : 'external';
    },
  };
};

import { posix } from 'node:path';
import { namespaceAt, words } from '../tree-sitter/import-rules';
import type { RulesFactory } from '../tree-sitter/language';
import { hasIgnoredName } from './constraints';
import { findModules } from './modules';

const commonMethods = words('Add Close Done Error Get Len Lock Read Set String Unlock Write WriteString');

/** Packages do not nest, so a folder's namespace is one flat name. */
const namespaceOf = (folder: string) => `package${namespaceAt(folder).replaceAll('/', ' ')}`;

export const createRules: RulesFactory = (files, snapshot) => {
  const modules = findModules(snapshot);
  // A generator in a package's folder is a command of its own, and nothing can import a command.
  const isCommand = (file: string) => files.get(file)?.namespace === 'main';
  const isImportable = (file: string) =>
    !file.endsWith('_test.go') && !hasIgnoredName(file) && !isCommand(file);
  const packageNames = new Map<string, string>();
  for (const [file, { namespace }] of files) {
    if (isImportable(file)) packageNames.set(posix.dirname(file), namespace);
  }
  return {
    reExports: false,
    implicitMembers: false,
    commonMethods,
    isImportable,
    // The pattern `./...` skips the folders that are named like ignored files.
    isBuilt(file) {
      const inModule = posix.relative(modules.moduleRootOf(file) ?? '.', file);
      return !inModule.split('/').some(hasIgnoredName);
    },
    namespaceOf(file, { namespace, unbuilt }) {
      const own = namespaceOf(posix.dirname(file));
      if (namespace.endsWith('_test')) return `${own}\ttest`;
      return unbuilt && isCommand(file) ? `${own}\tcommand` : own;
    },
    locate(file, { specifier }) {
      const [folder] = modules.foldersOf(file, specifier);
      return folder === undefined ? 'external' : { namespace: namespaceOf(folder) };
    },
    // A package need not be named after its folder.
    fallback(file, _module, [first, ...path]) {
      if (path.length === 0) return undefined;
      const folders = files.get(file)!.imports.flatMap(({ specifier }) => modules.foldersOf(file, specifier));
      const folder = folders.find((candidate) => packageNames.get(candidate) === first);
      return folder === undefined ? undefined : { namespace: namespaceOf(folder), path };
    },
  };
};

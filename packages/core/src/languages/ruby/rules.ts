import { posix } from 'node:path';
import { words } from '../tree-sitter/import-rules';
import type { RulesFactory } from '../tree-sitter/language';
import { append } from '../tree-sitter/symbol-table';

const commonMethods = words(`
  call class clear close delete dup each empty? fetch first gsub include? inspect join keys last length map merge name
  new nil? open print puts read select size sort split sub to_a to_h to_s to_sym write`);

/** Constants are global, so every file is in one namespace. `require` searches the `lib`, `test` and `spec` folders. */
export const createRules: RulesFactory = (files) => {
  const features = new Map<string, string[]>();
  for (const file of files.keys()) {
    const feature = /(?:^|\/)(?:lib|test|spec)\/(.*)$/.exec(file)?.[1];
    if (feature) append(features, feature, file);
  }
  return {
    reExports: false,
    implicitMembers: true,
    commonMethods,
    lastBaseWins: true,
    constructorName: 'new',
    namespaceOf: () => '',
    locate(importer, { specifier }) {
      const name = specifier.endsWith('.rb') ? specifier : `${specifier}.rb`;
      const candidates = name.startsWith('.')
        ? [posix.join(posix.dirname(importer), name)]
        : (features.get(name) ?? []);
      const gemOf = (file: string) => file.replace(/(^|\/)(lib|test|spec)\/.*/, '');
      const file = candidates.find((path) => gemOf(path) === gemOf(importer)) ?? candidates[0];
      return file && files.has(file) ? { file } : 'external';
    },
  };
};

import { namespaceAt, words } from '../tree-sitter/import-rules';
import type { RulesFactory } from '../tree-sitter/language';
import { posix } from 'node:path';
import { findSourceRoots, type ModulePath, modulePathOf } from './source-roots';

const commonMethods = words(`
  add append clear close copy count decode encode endswith extend find flush format get group index insert isatty
  items join keys lower match pop read readline remove replace search seek setdefault sort split startswith strip
  update upper values write`);

export const createRules: RulesFactory = (files, snapshot, workspace) => {
  const roots = findSourceRoots(snapshot, workspace);
  const locate = (file: string, specifier: string): ModulePath | undefined => {
    const { paths, certain } = roots.find(file, specifier);
    const [path] = paths;
    if (path === undefined) return undefined;
    // A module inside a package is not importable by its own name, but a top-level package somewhere else may be.
    const above = posix.join(path, '../'.repeat(specifier.split('.').length), '__init__.py');
    const isPlausible = paths.length === 1 && !snapshot.files.has(above) && path !== modulePathOf(file);
    return certain || isPlausible ? path : undefined;
  };

  /** Importing `a.b.c` first runs the `__init__.py` of `a` and of `a.b`. */
  const packagesOnTheWay = (file: string, specifier: string): string[] => {
    const path = locate(file, specifier);
    if (path === undefined) return [];
    const names = specifier.split('.').filter(Boolean);
    const candidates = names.map((_, steps) => posix.join(path, '../'.repeat(steps), '__init__.py'));
    return candidates.filter((candidate) => files.has(candidate));
  };

  return {
    reExports: true,
    implicitMembers: false,
    commonMethods,
    namespaceOf(file) {
      // A package hides the file of the same name beside it, which can then only be run as a script.
      const module = modulePathOf(file);
      return namespaceAt(roots.fileOf(module) === file ? module : file);
    },
    filesRunBy(file, found, named) {
      // The packages around a module have started to load before it, so passing through them runs nothing.
      const isOutside = (init: string) => !file.startsWith(init.slice(0, -'__init__.py'.length));
      // `import a.b` also binds `a`, which loads nothing more.
      const onlyBinds = files
        .get(file)
        ?.imports.some(
          ({ line, specifier }) =>
            line === found.line && found.path.length === 0 && specifier.startsWith(`${found.specifier}.`),
        );
      return onlyBinds ? [] : [...named, ...packagesOnTheWay(file, found.specifier).filter(isOutside)];
    },
    locate(file, { specifier }) {
      const path = locate(file, specifier);
      return path === undefined ? 'external' : { namespace: namespaceAt(path) };
    },
  };
};

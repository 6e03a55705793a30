import { words } from '../tree-sitter/import-rules';
import type { RulesFactory } from '../tree-sitter/language';

const commonMethods = words(`
  add append clear close contains equals get getClass getKey getMessage getName getValue hasNext hashCode isEmpty
  iterator length next put remove size toString write`);

/** A class is found by the package that its file declares, wherever the file is. */
export const createRules: RulesFactory = () => ({
  reExports: false,
  implicitMembers: true,
  commonMethods,
  namespaceOf: (_file, { namespace }) => namespace && `/${namespace.replaceAll('.', '/')}`,
  locate: () => ({ namespace: '' }),
  // A qualified name needs no import.
  fallback: (_file, _module, path) =>
    path.length > 1 && path[1] !== '()' ? { namespace: '', path } : undefined,
});

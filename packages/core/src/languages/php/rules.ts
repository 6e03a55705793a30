import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import type { Snapshot } from '../../model/snapshot';
import { words } from '../tree-sitter/import-rules';
import type { RulesFactory } from '../tree-sitter/language';

type Composer = Partial<Record<'autoload' | 'autoload-dev', { 'psr-4'?: Record<string, string | string[]> }>>;

const commonMethods = words('count current format get getCode getMessage getName key next');
const namespaceOf = (name: string) => `/${name.replaceAll('\\', '/')}`.replace(/\/$/, '');

function psr4Folders(snapshot: Snapshot) {
  const manifests = [...snapshot.files.keys()].filter((file) => posix.basename(file) === 'composer.json');
  return [...snapshot.readAll(manifests)].flatMap(([file, text]) => {
    const composer = parse(text) as Composer | undefined;
    const prefixes = [composer?.autoload, composer?.['autoload-dev']].flatMap((part) =>
      Object.entries(part?.['psr-4'] ?? {}),
    );
    return prefixes.flatMap(([prefix, folders]) =>
      [folders].flat().map((folder) => ({
        prefix: `${namespaceOf(prefix)}/`,
        folder: posix.join(posix.dirname(file), String(folder)),
      })),
    );
  });
}

/** A class is found by the namespace that its file declares. Where two files declare it, PSR-4 decides. */
export const createRules: RulesFactory = (files, snapshot) => {
  const autoloaded = psr4Folders(snapshot);
  return {
    reExports: false,
    implicitMembers: false,
    commonMethods,
    lastBaseWins: true,
    namespaceOf: (_file, { namespace }) => namespaceOf(namespace),
    locate(importer, { specifier, path }) {
      if (path.length > 0) return { namespace: '' };
      const file = posix.join(posix.dirname(importer), specifier);
      return files.has(file) ? { file } : 'external';
    },
    fallback(_file, module, path) {
      if (path[0] === '') return { namespace: '', path: path.slice(1) };
      // Functions and constants fall back on the global namespace. Longer names are relative to this one.
      return { namespace: path.length === 1 || path[1] === '()' ? '' : module, path };
    },
    prefers(address, file) {
      const type = address.replace('#', '/').split('.')[0]!;
      return autoloaded.some(
        ({ prefix, folder }) =>
          type.startsWith(prefix) && file === posix.join(folder, `${type.slice(prefix.length)}.php`),
      );
    },
  };
};

import { posix } from 'node:path';
import type { Snapshot } from '../../../model/snapshot';
import { type Key, keyOf } from '../../tree-sitter/select/program';
import { append } from '../../tree-sitter/symbol-table';
import { type ModulePath, modulePathOf } from '../source-roots';

/**
 * pytest puts the folder above each test's package on `sys.path`, and imports everything into one process. Of two
 * modules or packages with one name in such folders only the first is found, so each passes alone and they fail
 * together. This gives the part that loads each, with the paths of all that have its name.
 */
export function findNamesakes({ files }: Snapshot, tests: readonly string[]): Map<Key, readonly string[]> {
  const importRootOf = (file: string): string => {
    let folder = posix.dirname(file);
    while (folder !== '.' && files.has(`${folder}/__init__.py`)) folder = posix.dirname(folder);
    return folder;
  };
  const roots = new Set(tests.filter((test) => files.has(test)).map(importRootOf));
  const byName = new Map<string, ModulePath[]>();
  for (const file of roots.size > 1 ? files.keys() : []) {
    // pytest keeps files named conftest.py apart by itself.
    if (!file.endsWith('.py') || posix.basename(file) === 'conftest.py') continue;
    const module = modulePathOf(file);
    if (roots.has(posix.dirname(module))) append(byName, posix.basename(module), module);
  }
  const clashing = [...byName.values()].filter((modules) => modules.length > 1);
  return new Map(
    clashing.flatMap((modules) => modules.sort().map((module) => [keyOf('load', module), modules] as const)),
  );
}

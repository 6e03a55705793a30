import { posix } from 'node:path';
import { firstOf } from '../../../model/first-of';
import type { ResolutionSettings } from '../../../model/resolution';
import { stringsOf, type Tree, within } from './tree';

export type ProbeSettings = Pick<ResolutionSettings, 'extensions' | 'mainFields'>;

export const sourceExtensions = ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'];

/** TypeScript lets an import name the file that a source will become. */
const extensionAlias: Readonly<Record<string, readonly string[]>> = {
  '.js': ['.ts', '.tsx', '.jsx', '.d.ts'],
  '.jsx': ['.tsx', '.ts'],
  '.mjs': ['.mts', '.d.mts'],
  '.cjs': ['.cts', '.d.cts'],
};

/** An import of types, or the compiler as a runner's fallback, finds these whatever the runner's own list is. */
const compilerSettings: ProbeSettings = {
  extensions: [...sourceExtensions, '.d.ts'],
  mainFields: ['types', 'typings'],
};

/** The file of the revision that a path names, trying extensions and then a folder's entry point. */
export function probe(tree: Tree, path: string, settings: ProbeSettings): string | undefined {
  return probeWith(tree, path, settings) ?? probeWith(tree, path, compilerSettings);
}

export function probeWith(tree: Tree, path: string, settings: ProbeSettings): string | undefined {
  const asFile = (stem: string) =>
    tree.file(stem) ??
    firstOf(settings.extensions, (extension) => tree.file(stem + extension)) ??
    aliased(stem);
  const aliased = (name: string) => {
    const written = posix.extname(name);
    return firstOf(extensionAlias[written] ?? [], (other) =>
      tree.file(name.slice(0, -written.length) + other),
    );
  };
  const asIndex = (folder: string) => asFile(within(folder, 'index'));
  const asEntry = (entry: string) => asFile(entry) ?? asIndex(entry);

  return (
    (path.endsWith('/') ? undefined : asFile(path)) ??
    firstOf(entriesOf(tree, path, settings.mainFields), asEntry) ??
    asIndex(path)
  );
}

/** The paths that a folder's `package.json` gives in these fields. */
export function entriesOf(tree: Tree, folder: string, fields: readonly string[]): string[] {
  const path = within(folder, 'package.json');
  if (tree.file(path) === undefined) return [];
  const manifest = tree.json(path);
  return fields.flatMap((field) => stringsOf(manifest?.[field])).map((entry) => posix.join(folder, entry));
}

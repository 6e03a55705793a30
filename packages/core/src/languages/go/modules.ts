import { posix } from 'node:path';
import type { Snapshot } from '../../model/snapshot';

export interface Modules {
  /** The folders of the workspace that an import path may mean, the likeliest first. */
  foldersOf(importer: string, importPath: string): readonly string[];
  /** The folder of the `go.mod` above a path. */
  moduleRootOf(path: string): string | undefined;
}

const PATH = String.raw`"?([^\s"]+)"?`;
const moduleLine = new RegExp(String.raw`^\s*module[\s(]+${PATH}`, 'm');
const localReplacement = new RegExp(String.raw`${PATH}(?:[ \t]+v\S+)?[ \t]*=>[ \t]*"?(\.[^\s"]*)`, 'g');

export const isUnder = (path: string, folder: string): boolean =>
  folder === '.' || path === folder || path.startsWith(`${folder}/`);

/**
 * Every module of the workspace is taken to be visible to the others, which covers whatever `go.work` uses.
 * `replace` directives give a folder further names.
 */
export function findModules(snapshot: Snapshot): Modules {
  const manifests = [...snapshot.files.keys()].filter((file) => /(^|\/)go\.(mod|work)$/.test(file)).sort();
  const packages = new Set(
    [...snapshot.files.keys()].filter((file) => file.endsWith('.go')).map(posix.dirname),
  );
  const modules: { name: string; folder: string }[] = [];
  for (const [file, content] of snapshot.readAll(manifests)) {
    const text = content.replace(/\/\/.*/g, '');
    const folder = posix.dirname(file);
    const name = moduleLine.exec(text)?.[1];
    if (name) modules.push({ name, folder });
    for (const [, replaced, path] of text.matchAll(localReplacement)) {
      modules.push({ name: replaced!, folder: posix.join(folder, path!.replaceAll('\\', '/'), '.') });
    }
  }
  const moduleRootOf = (path: string) => {
    for (let folder = path; ; folder = posix.dirname(folder)) {
      if (snapshot.files.has(posix.join(folder, 'go.mod'))) return folder;
      if (folder === '.') return undefined;
    }
  };
  return {
    moduleRootOf,
    foldersOf(importer, importPath) {
      const matching = modules
        .filter(({ name }) => isUnder(importPath, name))
        .map(({ name, folder }) => ({
          module: folder,
          folder: posix.join(folder, importPath.slice(name.length), '.'),
        }))
        .filter(({ folder }) => packages.has(folder));
      const own = matching.filter(({ module }) => module === moduleRootOf(importer));
      return [...new Set((own.length > 0 ? own : matching).map(({ folder }) => folder))];
    },
  };
}

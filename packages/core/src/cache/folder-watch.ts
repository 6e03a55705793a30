// Vite and its like load a config through a temporary file beside it. So the time of such a folder changes with every
// reading, and only the names of the files that came and went tell that from a disturbance.
import { watch, type FSWatcher } from 'node:fs';
import { posix, resolve } from 'node:path';
import { attempt } from '../model/attempt';
import type { Snapshot } from '../model/snapshot';

/** Jest and ESLint load theirs as they are. */
const BUNDLED_CONFIG = /^(?!jest|eslint)(vite|.*config).*\.[cm]?[jt]s$/;
const TEMPORARY_BUNDLE = /\.(timestamp-|bundled_|compiled\.)/;

export interface FolderWatch {
  /** By absolute path, the folders that were watched throughout, with the other names that came or went in each. */
  readonly names: ReadonlyMap<string, ReadonlySet<string>>;
  stop(): void;
}

export function watchConfigFolders({ root, files }: Snapshot): FolderWatch {
  const configs = [...files.keys()].filter((path) => BUNDLED_CONFIG.test(posix.basename(path)));
  const names = new Map<string, Set<string>>();
  const watchers: FSWatcher[] = [];
  for (const folder of new Set(configs.map((path) => resolve(root, posix.dirname(path))))) {
    const record = (event: string, name: string | null) => {
      if (name === null) names.delete(folder);
      else if (event === 'rename' && !TEMPORARY_BUNDLE.test(name)) names.get(folder)?.add(name);
    };
    const watcher = attempt(() => watch(folder, { persistent: false }, record));
    if (!watcher) continue;
    names.set(folder, new Set());
    watchers.push(watcher.on('error', () => names.delete(folder)));
  }
  return { names, stop: () => watchers.forEach((watcher) => watcher.close()) };
}

import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ownCallers } from './callers';
import { ownPath } from './paths';
import { BUNDLED_CONFIG, recording } from './recording';

type Observer = (path: string, callers: () => boolean[]) => void;

/** Records the workspace files that are read, looked for or listed. */
export function watchFiles(onScratch: (path: string) => void): void {
  observe(['readFile', 'createReadStream'], onRead);
  observe(['exists', 'stat', 'lstat', 'access'], (path, callers) => {
    const own = ownPath(path);
    if (own && callers()[0]) recording.files.add(own);
  });
  observe(['readdir', 'opendir'], (path, callers) => {
    const own = ownPath(path);
    if (own && callers().includes(true)) recording.listedFolders.add(own);
  });
  observe(['writeFile'], (path) => BUNDLED_CONFIG.test(path) && onScratch(path));
  syncBuiltinESMExports();
}

const onRead: Observer = (path, callers) => {
  const own = ownPath(path);
  if (!own) return;
  // Resolvers read these all over the workspace. Those that matter to a suite are found by following its settings.
  const name = posix.basename(own);
  if (name === 'package.json') (callers()[0] ? recording.files : recording.consulted).add(own);
  else if (!/^[tj]sconfig.*\.json$/.test(name) || callers().includes(true)) recording.files.add(own);
};

function observe(names: readonly string[], observer: Observer) {
  const owners = [fs, fs.promises] as unknown as Record<string, (...args: unknown[]) => unknown>[];
  for (const owner of owners) {
    for (const name of names.flatMap((base) => [base, `${base}Sync`])) {
      const original = owner[name];
      if (!original) continue;
      const observed = function (this: unknown, ...args: unknown[]) {
        const path =
          args[0] instanceof URL && args[0].protocol === 'file:' ? fileURLToPath(args[0]) : args[0];
        if (typeof path === 'string') observer(path, () => ownCallers(observed));
        return original.apply(this, args);
      };
      owner[name] = Object.defineProperties(observed, Object.getOwnPropertyDescriptors(original));
    }
  }
}

import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { posix, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { callerFiles, isOwnCode, packageOfCaller } from './callers';
import { ownPath } from './paths';
import { BUNDLED_CONFIG, recording } from './recording';

/** `callers` gives the files on the stack, nearest first. */
type Observer = (path: string, callers: () => string[]) => void;

const TSCONFIG_PLUGIN = /^(vite-tsconfig-paths|tsconfck|get-tsconfig)$/;
/** These search the workspace for sources and tsconfigs, which are followed without them. */
const SEARCHERS = /^((rolldown-)?vite|typescript|nx|@nx\/.*)$/;

/** What `vite-tsconfig-paths` did for the current config. It keeps its options to itself, and this shows them. */
export const tsconfigSearch = { hasListed: false, files: new Set<string>() };

const isOwnCall = (callers: readonly string[]) => isOwnCode(callers[0] ?? '');
const isTsconfigPlugin = (callers: readonly string[]) =>
  callers.some((file) => TSCONFIG_PLUGIN.test(packageOfCaller(file) ?? ''));

/** Records the workspace files that are read, looked for or listed. */
export function watchFiles(onScratch: (path: string) => void): void {
  observe(['readFile', 'createReadStream'], onRead);
  observe(['exists', 'stat', 'lstat', 'access'], (path, callers) => {
    const own = ownPath(path);
    if (own && isOwnCall(callers())) recording.files.add(own);
  });
  observe(['readdir', 'opendir'], onList);
  observe(['writeFile'], (path) => BUNDLED_CONFIG.test(path) && onScratch(path));
  syncBuiltinESMExports();
}

/** A runner lists folders to find the projects that a glob names, so a new project dates the answer. */
const onList: Observer = (path, callers) => {
  const own = ownPath(path);
  if (!own) return;
  const files = callers();
  if (isTsconfigPlugin(files)) tsconfigSearch.hasListed = true;
  else if (files.some(isOwnCode) || !SEARCHERS.test(packageOfCaller(files[0]) ?? ''))
    recording.listedFolders.add(own);
};

const onRead: Observer = (path, callers) => {
  const own = ownPath(path);
  if (!own) return;
  // Resolvers read these all over the workspace. Those that matter to a suite are found by following its settings.
  const name = posix.basename(own);
  if (name !== 'package.json' && name.endsWith('.json') && isTsconfigPlugin(callers()))
    tsconfigSearch.files.add(resolve(path));
  if (name === 'package.json') (isOwnCall(callers()) ? recording.files : recording.consulted).add(own);
  else if (!/^[tj]sconfig.*\.json$/.test(name) || callers().some(isOwnCode)) recording.files.add(own);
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
        if (typeof path === 'string') observer(path, () => callerFiles(observed));
        return original.apply(this, args);
      };
      owner[name] = Object.defineProperties(observed, Object.getOwnPropertyDescriptors(original));
    }
  }
}

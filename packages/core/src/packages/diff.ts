import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { PackageChanges } from '../model/packages';
import type { Comparison } from '../model/snapshot';
import { lockReaders } from './lockfiles/registry';

/** Which installed packages differ. It loads no parser unless a lockfile, a patch or a catalog has changed. */
export async function diffPackages(comparison: Comparison): Promise<PackageChanges> {
  const changed = new Set(comparison.changes.map(({ path }) => path));
  const patches = [...changed].filter((path) => /\.(patch|diff)$/.test(path));
  const installs = await Promise.all(
    lockfilesToCompare(comparison, patches).map(async (file) => {
      const { diffInstall } = await import('./install-diff');
      const folder = posix.dirname(file);
      const prefix = folder === '.' ? '' : `${folder}/`;
      const diff = await diffInstall(comparison, file, patches);
      // A nested lockfile that nobody has installed may be a fixture, and then it matters to whatever reads it.
      const real = !prefix || existsSync(join(comparison.head.root, folder, 'node_modules'));
      return { ...diff, file, prefix, explained: real ? [file, ...diff.explained] : [] };
    }),
  );
  // A nested lockfile that cannot be read casts doubt only on its own folder.
  const broken = installs.find(({ prefix, unreadable }) => !prefix && unreadable);
  return {
    explained: new Set(installs.flatMap(({ explained }) => explained).filter((path) => changed.has(path))),
    unreadable: broken && { file: broken.file, reason: broken.unreadable! },
    any: installs.some(({ any }) => any),
    changeOf(importer, name) {
      for (const { any, prefix, changeOf } of installs) {
        if (!any || !importer.startsWith(prefix)) continue;
        const change = changeOf(posix.dirname(importer.slice(prefix.length)), name);
        if (change) return change;
      }
      return undefined;
    },
  };
}

function lockfilesToCompare({ head, changes }: Comparison, patches: readonly string[]) {
  const lockfiles = new Set<string>();
  let manifestChanged = false;
  for (const { path } of changes) {
    const name = posix.basename(path);
    const pnpmLock = name === 'pnpm-workspace.yaml' && posix.join(path, '../pnpm-lock.yaml');
    if (lockReaders.has(name)) lockfiles.add(path);
    else if (pnpmLock && head.files.has(pnpmLock)) lockfiles.add(pnpmLock);
    manifestChanged ||= name === 'package.json';
  }
  for (const patch of patches) {
    for (let folder = patch; folder !== posix.dirname(folder);) {
      folder = posix.dirname(folder);
      const candidates = [...lockReaders.keys()].map((name) => posix.join(folder, name));
      for (const lockfile of candidates) if (head.files.has(lockfile)) lockfiles.add(lockfile);
    }
  }
  // Yarn 1 does not record who asks for what: a project can move between two locked versions without a trace.
  if (manifestChanged && head.read('yarn.lock')?.includes('# yarn lockfile v1')) lockfiles.add('yarn.lock');
  return [...lockfiles].sort();
}

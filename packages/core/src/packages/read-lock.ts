import { join, posix } from 'node:path';
import type { Snapshot } from '../model/snapshot';
import type { Lock } from './lock';
import { lockReaders } from './lockfiles/registry';

/** Throws, with the reason, on a lockfile that cannot be read. One that is absent installs nothing. */
export async function readLock(snapshot: Snapshot, lockfile: string): Promise<Lock> {
  const load = lockReaders.get(posix.basename(lockfile));
  if (!load || !snapshot.files.has(lockfile)) return { packages: [], importers: new Map() };
  const folder = posix.dirname(lockfile);
  const prefix = folder === '.' ? '' : `${folder}/`;
  const { read } = await load();
  return read(snapshot.read(lockfile) ?? '', {
    folder: join(snapshot.root, folder),
    readBeside: (name) => snapshot.read(prefix + name),
    manifests() {
      const paths = [...snapshot.files.keys()].filter((path) => path.startsWith(prefix));
      const texts = snapshot.readAll(paths.filter((path) => posix.basename(path) === 'package.json'));
      return new Map([...texts].map(([path, text]) => [posix.dirname(path.slice(prefix.length)), text]));
    },
  });
}

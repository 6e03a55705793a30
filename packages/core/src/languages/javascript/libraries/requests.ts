import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, posix } from 'node:path';
import { documentCache } from '../../../cache/documents';
import { parseJsonc } from '../../../snapshot/jsonc';
import type { Snapshot } from '../../../model/snapshot';
import { lockReaders } from '../../../packages/lockfiles/registry';
import { memoise, once } from '../../../model/memoise';
import { parserVersion } from '../../parser-version';
import type { Disk } from '../resolve/disk';
import { isRelative, packageHolding, packageRequest } from '../resolve/specifier';
import { objectOf } from '../resolve/tree';
import { modelledAbilities } from './modelled';
import { scan } from './scan';

/** What installed packages ask for, at any depth. A runner's mappers and mocks apply to these requests too. */
export interface LibraryRequests {
  /** The packages that the one in `folder` declares. */
  declaredBy(folder: string): readonly string[];
  /** The specifiers of packages and assets in the code that `entry` leads to. This reads all that code. */
  writtenIn(entry: string, conditions: readonly string[]): readonly string[];
}

const DOCUMENTS = 4;
const CODE = /\.[cm]?[jt]sx?$/;
const ASSET = /\.(?![cm]?[jt]sx?$)\w+$/;
const DEPENDENCY_FIELDS = ['dependencies', 'peerDependencies', 'optionalDependencies'];

/** An answer is kept while the lockfile, the patches and the package's own version stay. */
export function openLibraryRequests(snapshot: Snapshot, disk: Disk): LibraryRequests {
  const cache = documentCache<Record<string, readonly string[]>>(
    snapshot.root,
    'library-requests',
    DOCUMENTS,
  );
  const key = once(() => {
    const hash = createHash('sha1').update(parserVersion());
    for (const name of lockReaders.keys()) hash.update(snapshot.files.get(name)?.blob ?? '');
    snapshot.files.forEach(({ blob }, path) => path.endsWith('.patch') && hash.update(blob));
    return hash.digest('hex');
  });
  const remembered = once(() => cache.read(key()) ?? {});

  const textOf = (file: string): string => {
    try {
      return readFileSync(join(snapshot.root, file), 'utf8');
    } catch {
      // What cannot be read cannot be loaded either.
      return '';
    }
  };
  const manifestIn = memoise(
    (folder: string) => objectOf(parseJsonc(textOf(`${folder}/package.json`))) ?? {},
  );
  const requestsIn = memoise((file: string) => (CODE.test(file) ? scan(textOf(file), file, 0).requests : []));

  const remember = (folder: string, question: readonly string[], answer: () => Set<string>) => {
    const id = [manifestIn(folder).version, folder, ...question].join(' ');
    const known = remembered()[id];
    if (known) return known;
    const found = [...answer()].sort();
    remembered()[id] = found;
    cache.write(key(), remembered());
    return found;
  };

  function declared(start: string): Set<string> {
    const names = new Set<string>();
    const folders = new Set([start]);
    for (const folder of folders) {
      for (const name of DEPENDENCY_FIELDS.flatMap((field) => Object.keys(manifestIn(folder)[field] ?? {}))) {
        names.add(name);
        const installed = modelledAbilities(name) ? undefined : disk.installed(folder, name);
        if (installed && packageHolding(installed)) folders.add(installed);
      }
    }
    return names;
  }

  function written(entry: string, conditions: readonly string[]): Set<string> {
    const specifiers = new Set<string>();
    const files = new Set([entry]);
    for (const file of files) {
      for (const { specifier, style } of requestsIn(file)) {
        if (!isRelative(specifier) || ASSET.test(specifier)) specifiers.add(specifier);
        if (isBuiltin(specifier) || modelledAbilities(packageRequest(specifier)?.name ?? '')) continue;
        const loaded = disk.locate(posix.dirname(file), specifier, [...conditions, style]);
        if (loaded && packageHolding(loaded)) files.add(loaded);
      }
    }
    return specifiers;
  }

  return {
    declaredBy: (folder) => remember(folder, [], () => declared(folder)),
    writtenIn(entry, conditions) {
      const folder = `${entry.slice(0, entry.lastIndexOf('node_modules/'))}node_modules/${packageHolding(entry)}`;
      return remember(folder, [entry, ...conditions], () => written(entry, conditions));
    },
  };
}

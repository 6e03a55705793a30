import { posix } from 'node:path';
import { parseSyml } from '@yarnpkg/parsers';
import { createPackage, nameIn, requireVersion, workspacePackage, type Lock, type Package } from '../lock';

type References = Record<string, string | { version: string }>;

interface Dependent {
  readonly dependencies?: References;
  readonly devDependencies?: References;
  readonly optionalDependencies?: References;
}

interface PnpmLock extends Dependent {
  readonly lockfileVersion: string;
  readonly importers?: Record<string, Dependent>;
  readonly packages?: Record<string, Dependent & { resolution?: { integrity?: string } }>;
  /** From version 9: one for each set of peers that a package is installed with. */
  readonly snapshots?: Record<string, Dependent>;
}

export function read(text: string): Lock {
  // A document before the last one locks pnpm itself and its plugins.
  const document = text.split(/^---\r?$/m).at(-1) ?? '';
  // Yarn's parser of lockfiles reads any plain YAML, and a large one about six times as fast as `yaml` does.
  const lock = parseSyml(document) as PnpmLock;
  requireVersion(lock.lockfileVersion, [6, 9]);
  const { packages = {}, snapshots = packages, importers = { '.': lock } } = lock;

  const byKey = new Map<string, Package>();
  for (const key of Object.keys(snapshots)) {
    // A key is `name@version(patch_hash=…)(peer@version)`. Peers are compared as dependencies, not as text.
    const [, id, patch = ''] = /^([^(]*)(\(patch_hash=\w+\))?/.exec(key)!;
    const name = nameIn(id!.replace(/^\//, ''));
    const { resolution } = packages[id!] ?? packages[key] ?? {};
    const source = (resolution?.integrity ?? JSON.stringify(resolution)) + patch;
    byKey.set(key, createPackage(name, id!.slice(id!.indexOf(name) + name.length + 1), source));
  }

  function link(dependent: Dependent, folder: string, into: Map<string, Package>) {
    const references = {
      ...dependent.devDependencies,
      ...dependent.dependencies,
      ...dependent.optionalDependencies,
    };
    for (const [name, reference] of Object.entries(references)) {
      const version = typeof reference === 'string' ? reference : reference.version;
      const found = version.startsWith('link:')
        ? workspacePackage(name, posix.join(folder, version.slice('link:'.length)))
        : (byKey.get(`${name}@${version}`) ?? byKey.get(`/${name}@${version}`) ?? byKey.get(version));
      if (!found) throw new Error(`it has no entry for ${name}@${version}`);
      into.set(name, found);
    }
    return into;
  }
  for (const [key, { dependencies }] of byKey) link(snapshots[key]!, '.', dependencies);
  return {
    packages: [...byKey.values()],
    importers: new Map(
      Object.entries(importers).map(([folder, own]) => [folder, link(own, folder, new Map())]),
    ),
  };
}

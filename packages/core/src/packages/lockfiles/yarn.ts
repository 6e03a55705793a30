import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseSyml } from '@yarnpkg/parsers';
import { parse } from 'jsonc-parser';
import {
  anyOf,
  createPackage,
  nameIn,
  workspacePackage,
  type Lock,
  type LockContext,
  type Package,
} from '../lock';
import { type Extension, readYarnSettings } from './yarn-settings';

type Ranges = Record<string, string>;

/** An entry of either kind of lockfile, or a `package.json`. */
interface Dependent {
  readonly dependencies?: Ranges;
  readonly devDependencies?: Ranges;
  readonly optionalDependencies?: Ranges;
  readonly peerDependencies?: Ranges;
  readonly peerDependenciesMeta?: object;
  readonly resolutions?: Ranges;
}

interface YarnEntry extends Dependent {
  readonly version?: string;
  /** Yarn 2 and later. */
  readonly resolution?: string;
  /** Yarn 1. */
  readonly resolved?: string;
  readonly integrity?: string;
}

export function read(text: string, context: LockContext): Lock {
  const { __metadata: modern, ...entries } = parseSyml(text) as Record<string, YarnEntry>;
  const manifests = new Map(
    [...context.manifests()].map(([folder, manifest]) => [folder, (parse(manifest) ?? {}) as Dependent]),
  );
  const settings = readYarnSettings(modern && context.readBeside('.yarnrc.yml'));
  const byDescriptor = new Map<string, Package>();
  const byName = new Map<string, Package[]>();
  const dependents = new Map<Package, Dependent>();
  const importers = modern ? new Map<string, Dependent>() : manifests;

  for (const [key, written] of Object.entries(entries)) {
    if (!written?.version) throw new Error(`its entry for ${key} has no version`);
    const name = nameIn(written.resolution ?? key);
    const entry = settings.extensionsOf(name).reduce(extend, written);
    const folder = entry.resolution?.match(/^@?[^@]+@workspace:(.*)/)?.[1];
    const source = entry.resolution ?? entry.integrity ?? entry.resolved;
    const peers = modern ? peersOf(entry) : installedPeers(context.folder, manifests.keys(), name);
    const installed = folder
      ? workspacePackage(name, folder)
      : createPackage(name, written.version, source, peers);
    if (folder) importers.set(folder, entry);
    else dependents.set(installed, entry);
    for (const descriptor of key.split(/, +/)) {
      byDescriptor.set(descriptor, installed);
      byName.set(nameIn(descriptor), [...(byName.get(nameIn(descriptor)) ?? []), installed]);
    }
  }

  // An entry keeps the range that it asked for, even where `resolutions` or a patch gives it something else.
  const resolutions = Object.entries(manifests.get('.')?.resolutions ?? {});
  function link(dependent: Dependent, into: Map<string, Package>) {
    const ranges = {
      ...dependent.devDependencies,
      ...dependent.dependencies,
      ...dependent.optionalDependencies,
    };
    for (const [name, asked] of Object.entries(ranges)) {
      const range = settings.rangeOf(name, String(asked));
      const rules = resolutions
        .filter(([pattern]) => `/${pattern}@`.includes(`/${name}@`))
        .map(([pattern, forced]) => [pattern, settings.rangeOf(name, String(forced))])
        .join();
      const exact = byDescriptor.get(`${name}@${range}`) ?? byDescriptor.get(`${name}@npm:${range}`);
      const found = exact && !rules ? exact : anyOf(name, byName.get(name) ?? [], `${range} ${rules}`);
      if (found) into.set(name, found);
    }
    return into;
  }
  for (const [{ dependencies }, entry] of dependents) link(entry, dependencies);
  return {
    packages: [...dependents.keys()],
    importers: new Map([...importers].map(([folder, own]) => [folder, link(own, new Map())])),
  };
}

/** An extension adds what is missing, and overrides nothing. */
function extend(entry: YarnEntry, extension: Extension): YarnEntry {
  return {
    ...entry,
    dependencies: { ...extension.dependencies, ...entry.dependencies },
    peerDependencies: { ...extension.peerDependencies, ...entry.peerDependencies },
    peerDependenciesMeta: { ...extension.peerDependenciesMeta, ...entry.peerDependenciesMeta },
  };
}

function peersOf({ peerDependencies, peerDependenciesMeta }: Dependent) {
  return Object.keys({ ...peerDependencies, ...peerDependenciesMeta });
}

/** Yarn 1 does not record peers, so they come from the copy that is installed. */
function installedPeers(root: string, folders: Iterable<string>, name: string) {
  for (const folder of ['.', ...folders]) {
    const manifest = join(root, folder, 'node_modules', name, 'package.json');
    if (existsSync(manifest)) return peersOf(parse(readFileSync(manifest, 'utf8')) ?? {});
  }
  return [];
}

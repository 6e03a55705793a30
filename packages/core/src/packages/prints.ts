import { join, posix } from 'node:path';
import { digestOf } from '../model/digest';
import { memoise } from '../model/memoise';
import type { Snapshot } from '../model/snapshot';
import { readSettings } from './install-settings';
import { type InstalledPackage, packageFinder, TOOL } from './installed';
import { LoadedNamesCache } from './loaded-names-cache';
import type { Lock, Package } from './lock';
import { declared } from './lock-diff';
import { lockReaders, settingsOf } from './lockfiles/registry';
import { isPatch } from './patches';
import { readLock } from './read-lock';

/** A print of the package that a file gets by a name, with all that it may load. Undefined if no lockfile says. */
export type PackagePrinter = (importer: string, name: string) => string | undefined;

interface Install {
  readonly folder: string;
  readonly lock: Lock;
  readonly copiesOf: ReadonlyMap<string, readonly Package[]>;
  /** Covers the package manager's settings and the patches, which may alter any package. */
  readonly settings: string;
}

/**
 * A print of every copy of a package, with what they declare and who gets which. Undefined if a lockfile cannot be
 * read.
 */
export async function lockedPrinter(snapshot: Snapshot): Promise<(name: string) => string | undefined> {
  const opened = await openInstalls(snapshot);
  const installs = opened.flatMap(({ install }) => install ?? []);
  return (name) =>
    installs.length < opened.length
      ? undefined
      : digestOf(
          installs.map((install) => [
            printIn(install, posix.join(install.folder, 'package.json'), name, [`${name}\n`]),
            choicesOf(install, name),
          ]),
        );
}

/** A project may move from one copy to another while both stay installed. With a sole copy there is no choice. */
function choicesOf({ lock, copiesOf }: Install, name: string): string[] {
  if (copiesOf.get(name)?.length === 1) return [];
  const choices = [...lock.importers].flatMap(([folder, declared]) => {
    const copy = declared.get(name);
    return copy ? `${folder} ${labelOf(copy)}` : [];
  });
  return choices.sort();
}

export async function packagePrinter(snapshot: Snapshot): Promise<PackagePrinter> {
  const opened = await openInstalls(snapshot);
  const find = packageFinder();
  const scans = new LoadedNamesCache(snapshot);

  /** The starts of the names that a package loads on disk, declared or not. A whole name ends in a line break. */
  const loadedBy = memoise((start: InstalledPackage): string[] => {
    const starts = new Set<string>();
    const reached = new Set([start]);
    for (const installed of reached) {
      const { name, folder, manifest } = installed;
      if (TOOL.test(name)) continue;
      const { names, prefixes, strings } = scans.of(installed);
      // A package that is given the name to load may load any.
      for (const prefix of strings ? [''] : prefixes) starts.add(prefix);
      const listed = {
        ...manifest.dependencies,
        ...manifest.optionalDependencies,
        ...manifest.peerDependencies,
      };
      for (const each of [...names, ...Object.keys(listed)]) {
        starts.add(`${each}\n`);
        const next = find(folder, each);
        if (next) reached.add(next);
      }
    }
    scans.save();
    return [...starts];
  });

  return (importer, name) => {
    const above = opened.filter(({ folder }) => folder === '.' || importer.startsWith(`${folder}/`));
    const installs = above.flatMap(({ install }) => install ?? []);
    if (above.length === 0 || installs.length < above.length) return undefined;
    const installed = find(join(snapshot.root, posix.dirname(importer)), name);
    const starts = [`${name}\n`, ...(installed ? loadedBy(installed) : [])];
    return digestOf(installs.map((install) => printIn(install, importer, name, starts)));
  };
}

function openInstalls(snapshot: Snapshot): Promise<{ folder: string; install?: Install }[]> {
  const lockfiles = [...snapshot.files.keys()].filter((path) => lockReaders.has(posix.basename(path)));
  return Promise.all(lockfiles.map((lockfile) => openInstall(snapshot, lockfile)));
}

/** `install` is undefined for a lockfile that cannot be read. */
async function openInstall(
  snapshot: Snapshot,
  lockfile: string,
): Promise<{ folder: string; install?: Install }> {
  const folder = posix.dirname(lockfile);
  const lock = await readLock(snapshot, lockfile).catch(() => undefined);
  if (!lock) return { folder };
  const copiesOf = new Map<string, Package[]>();
  for (const copy of lock.packages) copiesOf.set(copy.name, [...(copiesOf.get(copy.name) ?? []), copy]);

  const settingsFiles = settingsOf(posix.basename(lockfile)).map((name) => posix.join(folder, name));
  const patches = [...snapshot.files.keys()].filter(isPatch);
  const blobs = [...settingsFiles, ...patches].map((path) => snapshot.files.get(path)?.blob);
  const inManifest = readSettings('package.json', snapshot.read(posix.join(folder, 'package.json')));
  return { folder, install: { folder, lock, copiesOf, settings: digestOf([blobs, inManifest]) } };
}

/** Which copy of an undeclared package is hoisted is not in a lockfile, so every copy counts. */
function printIn(install: Install, importer: string, name: string, starts: readonly string[]): unknown {
  const { folder, lock, copiesOf, settings } = install;
  const own = declared(lock, posix.relative(folder, posix.dirname(importer)) || '.', name);
  const copiesStarting = (start: string): readonly Package[] =>
    start.endsWith('\n')
      ? (copiesOf.get(start.slice(0, -1)) ?? [])
      : [...copiesOf].flatMap(([each, copies]) => (each.startsWith(start) ? copies : []));
  const reached = new Set([...(own ? [own] : []), ...starts.flatMap(copiesStarting)]);
  for (const { dependencies, peers } of reached) {
    const provided = peers.flatMap((peer) => copiesOf.get(peer) ?? []);
    for (const next of [...dependencies.values(), ...provided]) reached.add(next);
  }
  const lines = Array.from(
    reached,
    (copy) => `${labelOf(copy)}: ${Array.from(copy.dependencies.values(), labelOf).sort()}`,
  );
  return [settings, own && labelOf(own), lines.sort()];
}

function labelOf({ name, version, source }: Package): string {
  return `${name}@${version} ${source}`;
}

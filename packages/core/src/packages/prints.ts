import { posix } from 'node:path';
import { digestOf } from '../model/digest';
import type { Snapshot } from '../model/snapshot';
import { readSettings } from './install-settings';
import type { Lock, Package } from './lock';
import { declared } from './lock-diff';
import { lockReaders, settingsOf } from './lockfiles/registry';
import { isPatch } from './patches';
import { readLock } from './read-lock';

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
      : digestOf(installs.map((install) => [printIn(install, name), choicesOf(install, name)]));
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
function printIn({ lock, copiesOf, settings }: Install, name: string): unknown {
  const own = declared(lock, '.', name);
  const reached = new Set([...(own ? [own] : []), ...(copiesOf.get(name) ?? [])]);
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

import { existsSync } from 'node:fs';
import { join, posix, relative, sep } from 'node:path';
import { firstOf } from '../model/first-of';
import { memoise, once } from '../model/memoise';
import type { Difference, PackageChanges } from '../model/packages';
import type { Snapshot } from '../model/snapshot';
import { type InstalledPackage, packageFinder, TOOL } from './installed';
import { LoadedNamesCache } from './loaded-names-cache';
import type { LockedChanges } from './locked';
import { namesInWorkspace, spelledBy } from './mentioned-names';

export interface LoadSources {
  readonly head: Snapshot;
  readonly locked: LockedChanges;
  /** How a package's files differ where no lockfile shows it. `folder` is from the workspace root. */
  rewriteOf(name: string, folder: string | undefined): Difference | undefined;
  /** The runners' own packages. They load what their settings name, which is known, so their computed names do not count. */
  readonly runnerPackages: ReadonlySet<string>;
}

/** What one package shows by itself, and the packages that it leads to. */
interface Visit {
  readonly difference?: Difference | undefined;
  readonly next: readonly InstalledPackage[];
}

/** Finds what differs in all that a package loads on disk, which is more than the lockfile says that it depends on. */
export function followLoads({
  head,
  locked,
  rewriteOf,
  runnerPackages,
}: LoadSources): PackageChanges['changeOf'] {
  const find = packageFinder();
  const scans = new LoadedNamesCache(head);
  const pathOf = ({ folder }: InstalledPackage): string => relative(head.root, folder).replaceAll(sep, '/');
  const isTool = (name: string): boolean => runnerPackages.has(name) || TOOL.test(name);
  // Plug'n'Play keeps packages in archives, and lets them fall back on what the workspace declares.
  const isArchived = ['.', ...locked.folders].some((folder) =>
    existsSync(join(head.root, folder, '.pnp.cjs')),
  );

  const changeWithPrefix = memoise((prefix: string) =>
    locked.changeOfAnyName((name) => name.startsWith(prefix)),
  );
  const changeNamedByWorkspace = once(() =>
    locked.any ? locked.changeOfAnyName(spelledBy(namesInWorkspace(head))) : undefined,
  );
  // A name that a package is given is written in its own code, or in the workspace's.
  const changeByGivenName = (strings: readonly string[]): Difference | undefined =>
    locked.changeOfAnyName(spelledBy(strings)) ?? changeNamedByWorkspace();

  const visit = memoise((installed: InstalledPackage): Visit => {
    const { name, folder, manifest } = installed;
    const path = pathOf(installed);
    const isLinked = !path.split('/').includes('node_modules');
    // The source of a workspace package is analysed instead.
    if (isLinked && !path.startsWith('..')) return { next: [] };

    if (TOOL.test(name)) return { difference: rewriteOf(name, path), next: [] };

    const declared = Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies });
    const peers = Object.keys({ ...manifest.peerDependencies, ...manifest.peerDependenciesMeta });
    const loaded = scans.of(installed);
    const known = new Set([manifest.name, ...declared, ...peers]);
    const undeclared = loaded.names.filter((each) => !known.has(each));
    const prefixes = loaded.prefixes.filter((prefix) => prefix !== '' || !isTool(name));

    // A peer that the package manager did not provide is whichever copy was hoisted.
    const holder = folder.slice(0, folder.lastIndexOf(`${sep}node_modules${sep}`));
    const hoistedPeers = peers.filter((peer) => !existsSync(join(holder, 'node_modules', peer)));
    const importer = posix.join(path, 'package.json');
    const asLocked = (each: string) => locked.changeOf(importer, each);
    const asHoisted = (each: string) =>
      asLocked(each) ?? locked.changeOfAnyCopy(each) ?? rewriteOf(each, undefined);
    const indirect =
      // A lockfile lists the dependencies of a linked package as a project's, and not under the package.
      firstOf(isLinked ? declared : [], asLocked) ??
      firstOf([...undeclared, ...hoistedPeers], asHoisted) ??
      firstOf(prefixes, changeWithPrefix) ??
      (loaded.strings && !isTool(name) ? changeByGivenName(loaded.strings) : undefined);
    const difference =
      rewriteOf(name, path) ??
      (indirect && { ...indirect, note: `${indirect.note}, which ${name} may load` });
    const reached = [...declared, ...peers, ...undeclared].filter((each) => !isTool(each));
    const next = isTool(name) ? [] : reached.flatMap((each) => find(folder, each) ?? []);
    return { difference, next };
  });

  const changeBelow = memoise((start: InstalledPackage): Difference | undefined => {
    const reached = new Set([start]);
    const difference = firstOf(reached, (installed) => {
      const { difference: own, next } = visit(installed);
      for (const other of next) reached.add(other);
      return own;
    });
    scans.save();
    return difference;
  });

  return (importer, name) => {
    const direct = locked.changeOf(importer, name);
    if (direct) return direct;
    const installed = find(join(head.root, posix.dirname(importer)), name);
    const rewrite = rewriteOf(name, installed && pathOf(installed));
    if (rewrite || installed) return rewrite ?? (installed && changeBelow(installed));
    return isArchived && !isTool(name) && locked.has(name) ? changeWithPrefix('') : undefined;
  };
}

import { posix } from 'node:path';
import { exports, imports, type Package } from 'resolve.exports';
import { firstOf } from '../../../model/first-of';
import type { Workspace } from '../../../model/workspace';
import type { Disk } from './disk';
import { memoise, once } from '../../../model/memoise';
import { packageHolding, packageRequest } from './specifier';
import { foldersUpFrom, isOutside, type Json, objectOf, stringsOf, type Tree, within } from './tree';

/** Where a package's name leads. `linked` is false when only its name says that it is this folder. */
export type PackageHome =
  | { readonly kind: 'workspace'; readonly folder: string; readonly linked: boolean }
  | { readonly kind: 'installed'; readonly folder: string }
  | { readonly kind: 'missing' };

export interface Packages {
  manifest(folder: string): Json | undefined;
  /** The nearest folder, from this one up, that has a `package.json`. */
  scopeOf(folder: string): string | undefined;
  homeOf(folder: string, name: string): PackageHome;
}

const dependencyFields = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies'];

export function findPackages(tree: Tree, disk: Disk, workspace: Workspace): Packages {
  const manifest = (folder: string) => tree.json(within(folder, 'package.json'));
  const isPackage = (folder: string) => tree.file(within(folder, 'package.json')) !== undefined;
  const scopeOf = memoise((folder: string): string | undefined => {
    if (isPackage(folder)) return folder;
    return folder === '.' ? undefined : scopeOf(posix.dirname(folder));
  });

  const byName = once(() => {
    const roots = new Set(workspace.projects.map((project) => project.root));
    const folders = tree
      .configs()
      .filter((path) => posix.basename(path) === 'package.json')
      .map((path) => posix.dirname(path))
      // The last of a name wins: a project over a fixture, and then the shallower.
      .sort((a, b) => Number(roots.has(a)) - Number(roots.has(b)) || b.length - a.length);
    return new Map(folders.map((folder) => [manifest(folder)?.name, folder]));
  });

  /** A dependency on a folder of the workspace may be installed as a copy, which no link gives away. */
  const declared = (scope: string, name: string) =>
    firstOf(foldersUpFrom(scope), (folder) => {
      const range = firstOf(
        dependencyFields,
        (field) => stringsOf(objectOf(manifest(folder)?.[field])?.[name])[0],
      );
      return range === undefined ? undefined : { folder, range };
    });
  const declaredFolder = (scope: string, name: string) => {
    const { folder = '.', range = '' } = declared(scope, name) ?? {};
    const [, protocol, target = ''] = /^(workspace|file|link|portal):(.*)$/.exec(range) ?? [];
    if (protocol === undefined) return undefined;
    if (protocol === 'workspace' && !target.startsWith('.')) {
      return byName().get(/^(.+)@/.exec(target)?.[1] ?? name) ?? byName().get(packageRequest(target)?.name);
    }
    const path = tree.real(posix.join(folder, target, '.').replace(/\/$/, ''));
    return isPackage(path) ? path : byName().get(name);
  };

  const locate = (scope: string, name: string): PackageHome => {
    const own = manifest(scope);
    const local = own?.name === name && own.exports ? scope : declaredFolder(scope, name);
    if (local !== undefined) return { kind: 'workspace', folder: local, linked: true };

    const installed = disk.installed(scope, name);
    if (installed !== undefined) {
      if (manifest(installed)?.name === name) return { kind: 'workspace', folder: installed, linked: true };
      if (packageHolding(installed) !== undefined) return { kind: 'installed', folder: installed };
    }
    // A link may lead to build output, to another checkout, or to where another revision keeps the package.
    const folder = byName().get(name);
    if (folder !== undefined) return { kind: 'workspace', folder, linked: installed !== undefined };
    if (installed === undefined) return { kind: 'missing' };
    return isOutside(installed)
      ? { kind: 'installed', folder: installed }
      : { kind: 'workspace', folder: installed, linked: true };
  };
  const homes = memoise((scope: string) => memoise((name: string) => locate(scope, name)));
  return { manifest, scopeOf, homeOf: (folder, name) => homes(scopeOf(folder) ?? '.')(name) };
}

/** What `exports` gives for a subpath, or `imports` for a `#name`, under exactly these conditions. */
export function mappedTargets(manifest: Json, entry: string, conditions: readonly string[]): string[] {
  const map = entry.startsWith('#') ? imports : exports;
  try {
    return map({ name: 'package', ...manifest } as Package, entry, { unsafe: true, conditions }) ?? [];
  } catch {
    // The library throws for an entry that is not mapped.
    return [];
  }
}

/** What the entry maps to under each condition that the manifest mentions. */
export function alternativeTargets(manifest: Json, entry: string): string[] {
  const keysOf = (value: unknown): string[] =>
    typeof value === 'object' && value !== null
      ? Object.entries(value).flatMap(([key, inner]) => [key, ...keysOf(inner)])
      : [];
  const keys = new Set(keysOf(entry.startsWith('#') ? manifest.imports : manifest.exports));
  return [...keys]
    .filter((key) => !/^[.#]/.test(key))
    .flatMap((key) => [[key], [key, 'import'], [key, 'require']])
    .flatMap((conditions) => mappedTargets(manifest, entry, conditions));
}

import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'jsonc-parser';
import { memoise } from '../model/memoise';

type Ranges = Readonly<Record<string, unknown>>;

export interface InstalledManifest {
  readonly name?: string;
  readonly version?: string;
  readonly main?: unknown;
  readonly exports?: unknown;
  readonly dependencies?: Ranges;
  readonly optionalDependencies?: Ranges;
  readonly peerDependencies?: Ranges;
  readonly peerDependenciesMeta?: Ranges;
}

/** A package on disk. */
export interface InstalledPackage {
  /** The name that it was first found by. */
  readonly name: string;
  /** Real and absolute. */
  readonly folder: string;
  readonly manifest: InstalledManifest;
}

/** What these load besides their dependencies is named in settings, and followed from there. */
export const TOOL = /^(typescript|vite|vitest|jest|nx|@nx\/.*|@jest\/.*|@types\/.*)$/;

/** Finds the package that code in an absolute folder gets by a name. One folder always gives the same object. */
export type PackageFinder = (folder: string, name: string) => InstalledPackage | undefined;

/** As Node does, it looks in the `node_modules` of each folder on the way up. */
export function packageFinder(): PackageFinder {
  const byFolder = new Map<string, InstalledPackage>();

  function open(link: string, name: string): InstalledPackage {
    const folder = realpathSync.native(link);
    const installed = byFolder.get(folder) ?? { name, folder, manifest: manifestIn(folder) };
    byFolder.set(folder, installed);
    return installed;
  }

  const finderIn = memoise((folder: string): ((name: string) => InstalledPackage | undefined) => {
    const modules = join(folder, 'node_modules');
    const parent = dirname(folder);
    const above = parent === folder ? () => undefined : finderIn(parent);
    if (!existsSync(modules)) return above;
    return memoise((name: string) => {
      const link = join(modules, name);
      return existsSync(link) ? open(link, name) : above(name);
    });
  });
  return (folder, name) => finderIn(folder)(name);
}

function manifestIn(folder: string): InstalledManifest {
  const file = join(folder, 'package.json');
  return (existsSync(file) && parse(readFileSync(file, 'utf8'))) || {};
}

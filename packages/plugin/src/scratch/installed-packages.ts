import { type Dirent, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join, posix, sep } from 'node:path';
import { git, records } from '@nx-impact/core/snapshot';
import { copyPaths, linkToOriginal, relocated, targetOf, type Relocation } from './copy';

/** Folders that hold packages and are none themselves: scopes, and the stores of pnpm, Bun and Yarn. */
export const CONTAINER = /(^|\/)(node_modules(\/(@[^/]+|\.bin|\.(pnpm|bun|store)(\/[^/]+)?))?)$/;
export const TOOL_CACHE = /\/\.(cache|vite|vite-temp|vitest)$/;
/** In a store, the copy of a workspace package that was injected and not linked. */
const INJECTED = /\/\.(pnpm|bun)\/([^/]+@)?file\+[^/]+\//;

interface Entry {
  readonly path: string;
  readonly kind: Dirent;
}

interface Manifest {
  readonly name?: string;
  readonly dependencies?: object;
  readonly peerDependencies?: object;
  readonly optionalDependencies?: object;
}

/**
 * Gives the scratch folder these `node_modules` without copying them. Each package is a link to the installed one,
 * while the links to the workspace's own packages lead to the scratch folder's code.
 */
export async function lendPackages(relocation: Relocation, folders: readonly string[]): Promise<void> {
  const entries = folders.flatMap((folder) => recreateContainers(relocation, folder));
  const packages = entries.filter(({ kind }) => kind.isDirectory()).map(({ path }) => path);
  const others = entries.filter(({ kind }) => !kind.isDirectory());
  const links = others.filter(({ path, kind }) => kind.isSymbolicLink() && leadsToSource(relocation, path));
  const injected = await linkInjected(relocation, packages);
  const installed = packages.filter((path) => !injected.includes(path));

  // Node follows a link before it looks for a package's dependencies, so these would find the checkout's code.
  const ownNames = [...links.map(({ path }) => path), ...injected].map(nameOf);
  const dependents = dependentsOf(ownNames, installed, relocation.from);
  for (const path of installed) if (!dependents.has(path)) linkToOriginal(relocation, path);
  await copyPaths(relocation, [...others.map(({ path }) => path), ...dependents]);
}

/** Returns what the containers hold. */
function recreateContainers(relocation: Relocation, folder: string): Entry[] {
  mkdirSync(join(relocation.to, folder), { recursive: true });
  return readdirSync(join(relocation.from, folder), { withFileTypes: true }).flatMap((kind) => {
    const path = posix.join(folder, kind.name);
    if (TOOL_CACHE.test(path) || existsSync(join(relocation.to, path))) return [];
    return kind.isDirectory() && CONTAINER.test(path) ? recreateContainers(relocation, path) : { path, kind };
  });
}

function leadsToSource(relocation: Relocation, link: string): boolean {
  const moved = relocated(relocation, targetOf(relocation, link));
  return moved !== undefined && !moved.slice(relocation.to.length).split(sep).includes('node_modules');
}

/** An injected package holds the checkout's code, so a link to its source takes its place. Returns those paths. */
async function linkInjected({ to }: Relocation, packages: readonly string[]): Promise<string[]> {
  const candidates = packages.filter((path) => INJECTED.test(path));
  if (candidates.length === 0) return [];
  const manifests = records(await git(to, ['ls-files', '-z', '--', ':(glob)**/package.json']));
  const folders = manifests.map((path) => join(to, dirname(path)));
  const sources = new Map(folders.map((folder) => [manifestIn(folder).name, folder]));
  return candidates.filter((path) => {
    const source = sources.get(nameOf(path));
    if (source) symlinkSync(source, join(to, path), 'junction');
    return source !== undefined;
  });
}

/** The packages that depend on one of these names, however indirectly. */
export function dependentsOf(
  names: readonly string[],
  packages: readonly string[],
  top: string,
): Set<string> {
  const dependents = new Set<string>();
  if (names.length === 0) return dependents;
  const uses = packages.map((path) => ({ path, used: new Set(namesUsedBy(join(top, path))) }));
  const reached = new Set(names);
  for (const name of reached) {
    for (const { path } of uses.filter(({ used }) => used.has(name))) {
      dependents.add(path);
      reached.add(nameOf(path));
    }
  }
  return dependents;
}

/** The dependencies of a package, and of those that are installed inside it. */
function namesUsedBy(folder: string): string[] {
  const { dependencies, peerDependencies, optionalDependencies } = manifestIn(folder);
  const own = Object.keys({ ...dependencies, ...peerDependencies, ...optionalDependencies });
  const nested = foldersIn(join(folder, 'node_modules')).flatMap((path) =>
    /[\\/]@[^\\/]+$/.test(path) ? foldersIn(path) : path,
  );
  return [...own, ...nested.flatMap(namesUsedBy)];
}

function foldersIn(folder: string): string[] {
  const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(folder, name));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('node_modules/') + 'node_modules/'.length);
}

function manifestIn(folder: string): Manifest {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(join(folder, 'package.json')))) ?? {};
  } catch {
    // Generated folders such as `.prisma` have none.
    return {};
  }
}

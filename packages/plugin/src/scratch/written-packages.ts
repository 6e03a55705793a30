import {
  constants,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  statSync,
  symlinkSync,
  unlinkSync,
} from 'node:fs';
import { dirname, join, posix, resolve, sep } from 'node:path';
import { git, records } from '@nx-impact/core/snapshot';
import { CONTAINER, dependentsOf, nameOf, TOOL_CACHE } from './installed-packages';

/** Whether the package at a path is among these names and scopes. */
export function isAmong(names: ReadonlySet<string>, path: string): boolean {
  return names.has(nameOf(path)) || names.has(posix.dirname(nameOf(path)));
}

/**
 * Puts copies in the place of the links to these packages, so that a generator cannot write through to the user's
 * install. `top` is the top of a scratch repository. Returns the paths of all its packages, from there.
 */
export async function detachPackages(top: string, names: ReadonlySet<string>): Promise<string[]> {
  if (names.size === 0) return [];
  const manifests = records(await git(top, ['ls-files', '-z', '--', ':(glob)**/package.json']));
  const folders = new Set(['.', ...manifests.map(posix.dirname)]);
  const packages = [...folders].flatMap((folder) => packagesIn(top, posix.join(folder, 'node_modules')));

  const written = packages.filter((path) => isAmong(names, path));
  const linked = packages.filter((path) => leadsOut(top, path));
  // Node follows a link before it looks for a package's dependencies, so these would find the user's copy.
  const installed = linked.filter((path) => realpathSync.native(join(top, path)).includes('node_modules'));
  const dependents = dependentsOf(written.map(nameOf), installed, top);
  for (const path of linked.filter((each) => written.includes(each) || dependents.has(each))) {
    const link = join(top, path);
    const original = realpathSync.native(link);
    unlinkSync(link);
    cpSync(original, link, { recursive: true, mode: constants.COPYFILE_FICLONE });
  }
  return packages;
}

function packagesIn(top: string, container: string): string[] {
  const folder = join(top, container);
  if (!existsSync(folder) || !statSync(folder).isDirectory()) return [];
  if (leadsOut(top, container)) replaceWithLinksToContents(top, container);
  // What is still a link leads to another part of the scratch folder.
  if (lstatSync(folder).isSymbolicLink()) return [];
  return readdirSync(folder)
    .filter((name) => name !== '.bin')
    .map((name) => posix.join(container, name))
    .flatMap((path) => (CONTAINER.test(path) ? packagesIn(top, path) : path));
}

/** A new package then lands in the scratch folder. */
function replaceWithLinksToContents(top: string, container: string): void {
  const folder = join(top, container);
  const original = realpathSync.native(folder);
  unlinkSync(folder);
  mkdirSync(folder);
  for (const name of readdirSync(original).filter((each) => !TOOL_CACHE.test(`/${each}`))) {
    const target = join(original, name);
    const isFolder = statSync(target, { throwIfNoEntry: false })?.isDirectory();
    symlinkSync(target, join(folder, name), isFolder ? 'junction' : 'file');
  }
}

function leadsOut(top: string, path: string): boolean {
  const link = join(top, path);
  if (!existsSync(link) || !lstatSync(link).isSymbolicLink()) return false;
  return !(resolve(dirname(link), readlinkSync(link)) + sep).startsWith(top + sep);
}
